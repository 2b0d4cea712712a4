INSERT INTO genres (id, name, parent_id) VALUES (5, 'Математика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (3, 'Поэзия', NULL);
INSERT INTO authors (id, name, country) VALUES (5, 'Анна Белкина', 'Ирландия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (3, 'Письма с острова', 5, 5, 2100, 122);
INSERT INTO readers (id, name, city, registered) VALUES
  (3, 'Лев Данилов', 'Пермь', '2025-01-27'),
  (5, 'Лев Данилов', 'Казань', '2025-01-30'),
  (4, 'Лев Данилов', 'Казань', '2025-01-30'),
  (8, 'Лев Данилов', 'Казань', '2025-01-31');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (3, 3, 4, '2025-03-01', '2025-05-08', NULL),
  (2, 3, 4, '2025-12-31', '2026-01-14', '2026-01-14'),
  (1, 3, 4, '2025-03-16', '2026-01-15', '2026-01-14');
