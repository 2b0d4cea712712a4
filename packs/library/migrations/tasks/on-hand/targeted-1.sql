INSERT INTO genres (id, name, parent_id) VALUES (5, 'Проза', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (25, 'Поэзия', 5);
INSERT INTO authors (id, name, country) VALUES
  (25, 'Нора Вейл', 'Казахстан'),
  (2, 'Анна Белкина', 'Ирландия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (25, 'Задачи для прогулок', 2, 5, 2099, 150);
INSERT INTO readers (id, name, city, registered) VALUES
  (2, 'Лев Данилов', NULL, '2024-09-15'),
  (25, 'Лев Данилов', 'Пермь', '2024-09-15');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (25, 25, 25, '2025-03-03', '2025-05-08', '2026-01-15'),
  (5, 25, 2, '2025-03-01', '2025-04-08', NULL);
