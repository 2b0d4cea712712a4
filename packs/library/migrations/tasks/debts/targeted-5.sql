INSERT INTO genres (id, name, parent_id) VALUES (9041, 'Фантастика', NULL);
INSERT INTO authors (id, name, country) VALUES
  (9041, 'Вера Соснина', 'Казахстан'),
  (6, 'Вера Соснина', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (9041, 'Город стеклянных птиц', 6, 9041, 1998, 305);
INSERT INTO readers (id, name, city, registered) VALUES
  (9041, 'Мария Орлова', 'Пермь', '2024-09-02'),
  (5, 'Егор Климов', 'Пермь', '2025-03-02'),
  (1, 'Мария Орлова', 'Казань', '2025-03-02');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (9041, 9041, 5, '2024-05-01', '2025-01-31', NULL),
  (20, 9041, 9041, '2025-03-03', '2026-01-15', '2025-04-01'),
  (23, 9041, 5, '2025-03-16', '2025-05-01', '2025-08-18'),
  (11, 9041, 5, '2025-04-01', '2025-05-01', '2025-05-02'),
  (5, 9041, 5, '2025-03-16', '2025-05-01', '2025-08-18');
