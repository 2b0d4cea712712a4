-- hint: Посмотрите на книги, изданные ровно в граничные годы.
SELECT title, published
FROM books
WHERE published > 2000 AND published < 2010
ORDER BY published DESC;
