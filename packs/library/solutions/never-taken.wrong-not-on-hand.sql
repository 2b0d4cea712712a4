-- hint: Книга, которую брали и вернули, уже выдавалась.
SELECT id, title
FROM books AS b
WHERE NOT EXISTS (SELECT 1 FROM loans AS l WHERE l.book_id = b.id AND l.returned IS NULL);
