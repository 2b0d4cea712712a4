INSERT INTO films (id, title, minutes, min_age) VALUES
  (1237, 'Night Freight', 24, NULL),
  (4, 'Night Freight', 25, 16),
  (2, 'Otter and the Moon', 23, 10);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (7, 1237, '2026-01-15 23:59:59', 6.00),
  (1237, 1237, '2026-01-15 23:59:59', 6.00),
  (10, 1237, '2026-01-15 23:59:59', 6.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (2, 10, 2, 100.00),
  (7, 10, 3, 100.00),
  (5, 1237, 1, 100.00),
  (1237, 7, 3, 100.00),
  (8, 7, 120, 100.00),
  (0, 1237, 22, 100.00);
