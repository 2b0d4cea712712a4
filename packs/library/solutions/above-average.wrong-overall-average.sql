-- hint: Среднее нужно считать по жанру книги, а не по всему фонду.
SELECT id, title
FROM books AS b
WHERE pages > (SELECT AVG(pages) FROM books AS same);
