INSERT INTO genres (id, name, parent_id) VALUES (1, 'Научно-популярная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (9041, 'Детектив', 1);
INSERT INTO authors (id, name, country) VALUES (25, 'Илья Речной', 'Швеция');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (25, 'Городские легенды', 25, 9041, 1500, 1),
  (1, 'Городские легенды', 25, 1, 1500, 1);
INSERT INTO readers (id, name, city, registered) VALUES
  (25, 'Пётр Зайцев', 'Пермь', '2025-01-10'),
  (5, 'Пётр Зайцев', 'Пермь', '2025-01-10'),
  (1, 'Пётр Зайцев', 'Томск', '2025-01-10'),
  (2, 'Пётр Зайцев', 'Томск', '2025-10-27'),
  (9041, 'Пётр Зайцев', 'Казань', '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (25, 1, 1, '2025-05-01', '2025-09-27', '2025-09-05'),
  (1, 1, 25, '2025-03-02', '2026-01-14', NULL),
  (9041, 1, 1, '2025-04-29', '2025-06-01', NULL),
  (4, 1, 25, '2025-04-01', '2025-04-29', '2025-04-29');
