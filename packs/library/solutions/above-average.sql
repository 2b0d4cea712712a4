SELECT id, title
FROM books AS b
WHERE pages > (SELECT AVG(pages) FROM books AS same WHERE same.genre_id = b.genre_id);
