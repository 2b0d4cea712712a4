INSERT INTO genres (id, name, parent_id) VALUES (2, 'Научно-популярная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (8, 'Математика', 2);
INSERT INTO authors (id, name, country) VALUES (6, 'Тимур Асанов', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (4, 'Числа и тени', 6, 8, 2020, 196),
  (10, 'Задачи для прогулок', 6, 8, 2012, 150);
INSERT INTO readers (id, name, city, registered) VALUES
  (4, 'Денис Громов', NULL, '2024-11-20'),
  (8, 'Лев Данилов', NULL, '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES (23, 10, 4, '2025-11-25', '2025-12-16', '2025-11-30');
