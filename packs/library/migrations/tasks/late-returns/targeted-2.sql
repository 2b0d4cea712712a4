INSERT INTO genres (id, name, parent_id) VALUES (7, 'Проза', NULL);
INSERT INTO genres (id, name, parent_id) VALUES (3, 'История', NULL);
INSERT INTO authors (id, name, country) VALUES (3, 'Тимур Асанов', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (7, 'Задачи для прогулок', 3, 7, 1500, 264);
INSERT INTO readers (id, name, city, registered) VALUES (1, 'Денис Громов', NULL, '2024-09-15');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES
  (3, 7, 1, '2025-03-02', '2025-12-21', '2026-01-14'),
  (20, 7, 1, '2025-03-02', '2025-12-21', '2026-01-14');
