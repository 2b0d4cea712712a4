INSERT INTO films (id, title, minutes, min_age) VALUES
  (1, 'Night Freight', 5, NULL),
  (5, 'Night Freight', 1, 18);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (1, 1, '2026-01-18 18:00:00', 50.00),
  (7, 1, '2026-01-14 23:59:59', 25.00),
  (5, 1, '2024-03-01 09:30:00', 50.00),
  (2, 5, '2026-01-13 00:00:00', 25.00),
  (3, 1, '2024-03-01 09:30:00', 8.00),
  (4, 1, '2026-01-18 18:00:00', 1.00),
  (6, 1, '2026-01-13 00:00:00', 8.00),
  (-1, 1, '2026-01-13 00:00:00', 50.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES (2, 7, 3, NULL);
