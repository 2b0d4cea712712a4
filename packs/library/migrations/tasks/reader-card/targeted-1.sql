INSERT INTO genres (id, name, parent_id) VALUES (2, 'Фантастика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (9, 'Художественная литература', 2);
INSERT INTO authors (id, name, country) VALUES (2, 'Анна Белкина', 'Россия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'Стихи на полях', 2, 2, 1500, 1),
  (25, 'Стихи на полях', 2, 2, 1500, 1);
INSERT INTO readers (id, name, city, registered) VALUES
  (2, 'Maple', 'Томск', '2025-10-27'),
  (3, 'Алина Юсупова', 'Томск', '2026-01-15'),
  (7, 'Лев Данилов', 'Казань', '2025-03-03'),
  (1, 'Maple', 'Казань', '2025-02-14'),
  (4, 'Софья Миронова', 'Томск', '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (2, 1, 7, '2025-12-31', '2026-01-14', '2026-01-14'),
  (23, 1, 7, '2025-09-08', '2025-11-28', '2026-01-15');
