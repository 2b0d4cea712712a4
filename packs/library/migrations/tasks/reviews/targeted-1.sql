INSERT INTO genres (id, name, parent_id) VALUES (5, 'Фантастика', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (9041, 'Детектив', 5);
INSERT INTO authors (id, name, country) VALUES
  (2, 'Марта Линдгрен', 'Ирландия'),
  (5, 'Марта Линдгрен', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (7, 'Городские легенды', 5, 9041, 2015, 7);
INSERT INTO readers (id, name, city, registered) VALUES (4, 'Денис Громов', 'Пермь', '2024-03-01');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (5, 7, 4, '2025-07-18', '2025-08-06', '2026-01-14'),
  (2, 7, 4, '2025-07-18', '2025-08-06', '2026-01-14');
