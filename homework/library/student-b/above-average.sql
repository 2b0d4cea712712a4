SELECT id, title FROM books b WHERE pages > (SELECT AVG(pages) FROM books WHERE genre_id = b.genre_id);
