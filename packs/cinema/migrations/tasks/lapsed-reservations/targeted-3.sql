INSERT INTO films (id, title, minutes, min_age) VALUES (0, 'Night Freight', 6, 6);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (0, 0, '2026-01-15 00:00:00', 2.00),
  (1, 0, '2026-01-15 00:00:00', 11.50);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (0, 1, 120, 0.00),
  (6, 0, 14, 0.00),
  (1, 0, 58, NULL);
