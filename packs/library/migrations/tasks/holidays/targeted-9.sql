INSERT INTO genres (id, name, parent_id) VALUES (1, 'Художественная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (2, 'Научно-популярная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (3, 'Проза', 1);
INSERT INTO genres (id, name, parent_id) VALUES (4, 'Поэзия', 1);
INSERT INTO genres (id, name, parent_id) VALUES (5, 'Фантастика', 3);
INSERT INTO genres (id, name, parent_id) VALUES (6, 'Детектив', 3);
INSERT INTO genres (id, name, parent_id) VALUES (7, 'Космическая фантастика', 5);
INSERT INTO genres (id, name, parent_id) VALUES (9, 'История', 2);
INSERT INTO authors (id, name, country) VALUES
  (1, 'Вера Соснина', 'Россия'),
  (2, 'Олег Ладов', 'Россия'),
  (3, 'Марта Линдгрен', 'Швеция'),
  (6, 'Тимур Асанов', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (2, 'Город под снегом', 1, 3, 2009, 412),
  (3, 'Дело о пропавшем маяке', 3, 6, 2018, 288),
  (5, 'Город стеклянных птиц', 2, 5, 2000, 540),
  (9, 'Сигнал с Титана', 1, 7, 2023, 448),
  (11, 'Городские легенды', 2, 3, 1998, 305);
INSERT INTO readers (id, name, city, registered) VALUES
  (1, 'Мария Орлова', 'Казань', '2024-09-02'),
  (2, 'Пётр Зайцев', 'Томск', '2024-09-15'),
  (3, 'Алина Юсупова', 'Казань', '2024-10-01'),
  (4, 'Денис Громов', NULL, '2024-11-20'),
  (5, 'Мария Орлова', 'Томск', '2025-01-10'),
  (6, 'Егор Климов', 'Пермь', '2025-02-14');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (5, 2, 4, '2025-04-26', '2025-05-17', '2025-05-29'),
  (10, 3, 2, '2025-06-18', '2025-07-09', '2025-07-06'),
  (14, 2, 5, '2025-08-11', '2025-09-01', '2025-08-16'),
  (21, 5, 2, '2025-11-07', '2025-11-28', NULL),
  (24, 5, 4, '2025-11-30', '2025-12-21', NULL);
