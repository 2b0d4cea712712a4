SELECT title, pages
FROM books
ORDER BY pages DESC, id
LIMIT 3;
