INSERT INTO genres (id, name, parent_id) VALUES (7, 'Математика', NULL);
INSERT INTO authors (id, name, country) VALUES (6, 'Илья Речной', 'Ирландия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (6, 'OakO', 6, 7, 2000, 305),
  (7, 'Городские легенды', 6, 7, 2000, 1),
  (3, 'OakO', 6, 7, 2000, 1),
  (1, 'OakO', 6, 7, 2000, 305);
