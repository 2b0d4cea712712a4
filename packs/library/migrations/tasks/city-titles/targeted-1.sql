INSERT INTO genres (id, name, parent_id) VALUES (1, 'Поэзия', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (10, 'Детектив', 1);
INSERT INTO authors (id, name, country) VALUES (1, 'Анна Белкина', NULL);
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'On Городs', 1, 1, 2018, 264),
  (10, 'On Городs', 1, 1, 1998, 264),
  (2, 'Городons', 1, 1, 2010, 264);
