INSERT INTO genres (id, name, parent_id) VALUES (9, 'Проза', NULL);
INSERT INTO authors (id, name, country) VALUES
  (9, 'Марта Линдгрен', 'Ирландия'),
  (1, 'Марта Линдгрен', 'Россия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'Сигнал с Титана', 1, 9, 2020, 288),
  (4, 'Стихи на полях', 1, 9, 2010, 1),
  (6, 'Стихи на полях', 1, 9, 2009, 1),
  (7, 'Стихи на полях', 1, 9, 2009, 1),
  (3, 'Сигнал с Титана', 1, 9, 2000, 5);
