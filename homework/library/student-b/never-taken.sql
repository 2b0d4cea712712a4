SELECT b.id, b.title FROM books b LEFT JOIN loans l ON l.book_id = b.id WHERE l.id IS NULL;
