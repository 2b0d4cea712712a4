INSERT INTO films (id, title, minutes, min_age) VALUES (100, 'Night Freight', 1, 12);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (2, 100, '2026-01-15 00:00:00', 49.99),
  (6, 100, '2026-01-15 00:00:00', 49.99),
  (100, 100, '2025-12-16 00:00:00', 1.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (2, 100, 60, NULL),
  (100, 2, 60, NULL),
  (6, 2, 7, 0.00),
  (1, 2, 34, 0.00),
  (3, 2, 15, 0.00),
  (-1, 100, 3, 0.00);
