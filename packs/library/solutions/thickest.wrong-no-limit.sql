-- hint: Нужны не все книги, а только первые.
SELECT title, pages
FROM books
ORDER BY pages DESC, id;
