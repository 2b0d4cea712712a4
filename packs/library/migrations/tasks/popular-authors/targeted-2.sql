INSERT INTO genres (id, name, parent_id) VALUES (4, 'Haz', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (9, 'Поэзия', 4);
INSERT INTO authors (id, name, country) VALUES
  (4, 'Haz', 'Россия'),
  (2, 'Haz', 'Россия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (25, 'Город стеклянных птиц', 2, 9, 1998, 5);
INSERT INTO readers (id, name, city, registered) VALUES
  (4, 'Алина Юсупова', 'Казань', '2024-11-20'),
  (25, 'Haz', 'Казань', '2024-09-02'),
  (100, 'Алина Юсупова', 'Казань', '2024-09-02'),
  (3, 'Алина Юсупова', 'Казань', '2024-11-20');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (2, 25, 3, '2025-03-31', '2025-12-16', '2025-05-29'),
  (4, 25, 4, '2025-04-01', '2025-09-27', '2025-06-09'),
  (3, 25, 3, '2025-03-18', '2025-04-01', '2025-08-10');
