INSERT INTO genres (id, name, parent_id) VALUES (1, 'Проза', NULL);
INSERT INTO authors (id, name, country) VALUES (6, 'Анна Белкина', 'Швеция');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (1, 'Город под снегом', 6, 1, 2012, 230),
  (3, 'Краткая история соли', 6, 1, 2012, 230);
INSERT INTO readers (id, name, city, registered) VALUES
  (1, 'Егор Климов', 'Пермь', '2025-02-14'),
  (7, 'Егор Климов', 'Пермь', '2025-02-14');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (21, 3, 7, '2025-03-18', '2025-06-19', '2025-12-12'),
  (100, 3, 1, '2025-08-04', '2026-01-15', '2026-01-15'),
  (10, 3, 1, '2024-03-01', '2025-06-19', '2025-03-30');
