SELECT id, title FROM books WHERE title LIKE '%Город%';
