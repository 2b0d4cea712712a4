INSERT INTO genres (id, name, parent_id) VALUES (100, 'Поэзия', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (10, 'Математика', 100);
INSERT INTO authors (id, name, country) VALUES (4, 'Тимур Асанов', 'Ирландия');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES
  (10, 'Городские легенды', 4, 10, 2100, 230),
  (25, 'Тихая орбита', 4, 100, 2100, 1);
INSERT INTO readers (id, name, city, registered) VALUES (9, 'Денис Громов', 'Пермь', '2025-10-27');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (9, 10, 9, '2025-12-20', '2025-12-21', '2025-12-22'),
  (10, 25, 9, '2025-12-20', '2025-12-21', '2025-12-25'),
  (5, 25, 9, '2025-03-03', '2025-12-21', NULL);
