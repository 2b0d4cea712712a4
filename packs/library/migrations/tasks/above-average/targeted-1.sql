INSERT INTO genres (id, name, parent_id) VALUES (1, 'Математика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (9, 'История', 1);
INSERT INTO genres (id, name, parent_id) VALUES (7, 'Проза', 9);
INSERT INTO genres (id, name, parent_id) VALUES (5, 'Художественная литература', 7);
INSERT INTO genres (id, name, parent_id) VALUES (3, 'Космическая фантастика', 1);
INSERT INTO authors (id, name, country) VALUES (1, 'Олег Ладов', 'Ирландия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'Город стеклянных птиц', 1, 9, 2012, 350),
  (9, 'Тихая орбита', 1, 7, 2010, 320),
  (1237, 'Город стеклянных птиц', 1, 5, 2009, 448),
  (7, 'Числа и тени', 1, 5, 2018, 1),
  (5, 'Письма с острова', 1, 7, 2010, 1),
  (3, 'Тихая орбита', 1, 1, 2005, 230);
INSERT INTO readers (id, name, city, registered) VALUES
  (1, 'Егор Климов', 'Пермь', '2025-10-27'),
  (5, 'Денис Громов', 'Пермь', '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (7, 1237, 5, '2025-11-05', '2025-11-19', '2025-12-31'),
  (1, 1, 5, '2025-02-28', '2025-08-25', NULL);
