INSERT INTO genres (id, name, parent_id) VALUES (1, 'Художественная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (2, 'Научно-популярная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (3, 'Проза', 1);
INSERT INTO genres (id, name, parent_id) VALUES (4, 'Поэзия', 1);
INSERT INTO genres (id, name, parent_id) VALUES (5, 'Фантастика', 3);
INSERT INTO genres (id, name, parent_id) VALUES (6, 'Детектив', 3);
INSERT INTO genres (id, name, parent_id) VALUES (7, 'Космическая фантастика', 5);
INSERT INTO genres (id, name, parent_id) VALUES (8, 'Математика', 2);
INSERT INTO genres (id, name, parent_id) VALUES (9, 'История', 2);
INSERT INTO authors (id, name, country) VALUES
  (2, 'Олег Ладов', 'Россия'),
  (3, 'Марта Линдгрен', 'Швеция'),
  (4, 'Илья Речной', NULL),
  (5, 'Нора Вейл', 'Ирландия'),
  (6, 'Тимур Асанов', 'Казахстан'),
  (7, 'Анна Белкина', 'Россия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (3, 'Дело о пропавшем маяке', 3, 6, 2018, 288),
  (4, 'Числа и тени', 6, 8, 2020, 196),
  (5, 'Город стеклянных птиц', 2, 5, 2000, 540),
  (6, 'Стихи на полях', 4, 4, NULL, 96),
  (7, 'Последний паром', 3, 6, 2021, 350),
  (10, 'Задачи для прогулок', 6, 8, 2012, 150);
INSERT INTO readers (id, name, city, registered) VALUES
  (1, 'Мария Орлова', 'Казань', '2024-09-02'),
  (2, 'Пётр Зайцев', 'Томск', '2024-09-15'),
  (3, 'Алина Юсупова', 'Казань', '2024-10-01'),
  (4, 'Денис Громов', NULL, '2024-11-20'),
  (6, 'Егор Климов', 'Пермь', '2025-02-14'),
  (7, 'Софья Миронова', 'Казань', '2025-03-03'),
  (8, 'Лев Данилов', NULL, '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (1, 10, 2, '2025-03-16', '2025-04-06', '2025-03-30'),
  (2, 7, 6, '2025-03-18', '2025-04-08', '2025-04-08'),
  (15, 3, 2, '2025-08-27', '2025-09-17', '2025-09-05'),
  (18, 3, 1, '2025-10-29', '2025-11-19', '2025-11-23'),
  (20, 10, 2, '2025-11-05', '2025-11-26', '2025-11-23'),
  (21, 5, 2, '2025-11-07', '2025-11-28', NULL),
  (24, 5, 4, '2025-11-30', '2025-12-21', NULL);
