INSERT INTO genres (id, name, parent_id) VALUES (9, 'Художественная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (2, 'Детектив', 9);
INSERT INTO authors (id, name, country) VALUES (3, 'Илья Речной', 'Россия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (2, 'Письма с острова', 3, 2, NULL, 25);
INSERT INTO readers (id, name, city, registered) VALUES
  (2, 'Лев Данилов', NULL, '2025-03-03'),
  (9, 'Лев Данилов', 'Томск', '2025-02-14'),
  (3, 'Алина Юсупова', 'Казань', '2025-02-14'),
  (6, 'Егор Климов', 'Казань', '2025-03-03');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (9, 2, 6, '2025-06-01', '2025-08-25', NULL),
  (5, 2, 6, '2025-03-01', '2025-05-01', '2025-05-01'),
  (2, 2, 6, '2025-03-01', '2025-06-01', '2025-06-01'),
  (1, 2, 6, '2024-05-01', '2025-11-26', '2025-04-08'),
  (3, 2, 6, '2024-05-01', '2025-12-21', NULL),
  (7, 2, 6, '2025-04-30', '2025-05-01', '2026-01-14'),
  (17, 2, 9, '2025-01-31', '2025-05-02', '2025-12-31'),
  (10, 2, 6, '2025-04-01', '2025-06-01', '2026-05-01');
