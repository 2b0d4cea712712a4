INSERT INTO genres (id, name, parent_id) VALUES (10, 'Художественная литература', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (1, 'Проза', 10);
INSERT INTO authors (id, name, country) VALUES (10, 'Марта Линдгрен', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'Задачи для прогулок', 10, 1, 2100, 540),
  (8, 'Городские легенды', 10, 1, 2100, 350),
  (6, 'Задачи для прогулок', 10, 1, 2100, 7),
  (12, 'Городские легенды', 10, 1, 2100, 540);
