SELECT id, title
FROM books AS b
WHERE pages > (SELECT AVG(pages) FROM books AS same);
