SELECT id, name, (SELECT COUNT(*) FROM books WHERE author_id = authors.id) FROM authors;
