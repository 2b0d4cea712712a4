INSERT INTO genres (id, name, parent_id) VALUES (5, 'Проза', NULL);
INSERT INTO authors (id, name, country) VALUES
  (5, 'Нора Вейл', 'Казахстан'),
  (4, 'Hazel', 'Казахстан');
INSERT INTO books (id, title, author_id, genre_id, published, pages) VALUES (4, 'Город стеклянных птиц', 4, 5, 2000, 350);
INSERT INTO readers (id, name, city, registered) VALUES
  (4, 'Мария Орлова', 'Казань', '2025-04-01'),
  (5, 'Мария Орлова', 'Pine', '2025-03-29'),
  (10, 'AshAsh', 'Томск', '2025-04-02');
INSERT INTO loans (id, book_id, reader_id, taken, due, returned) VALUES (4, 4, 5, '2025-05-19', '2025-06-19', NULL);
