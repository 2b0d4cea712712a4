INSERT INTO genres (id, name, parent_id) VALUES (3, 'Космическая фантастика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (4, 'Математика', 3);
INSERT INTO authors (id, name, country) VALUES
  (1, 'Нора Вейл', 'Казахстан'),
  (2, 'Марта Линдгрен', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (2, 'Числа и тени', 1, 3, 1998, 1),
  (4, 'Числа и тени', 1, 3, 2009, 412);
INSERT INTO readers (id, name, city, registered) VALUES (1, 'Мария Орлова', 'Пермь', '2025-03-03');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (1, 2, 1, '2025-04-30', '2025-06-07', '2025-12-12'),
  (2, 4, 1, '2025-05-01', '2025-09-29', '2026-05-01'),
  (3, 2, 1, '2025-03-01', '2025-11-19', NULL);
