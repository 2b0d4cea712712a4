INSERT INTO films (id, title, minutes, min_age) VALUES (6, 'Night Freight', 1, 9);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (9, 6, '2026-01-18 18:00:00', 7.78),
  (3, 6, '2026-01-17 11:00:00', 5.00),
  (2, 6, '2026-01-18 18:00:00', 6.00),
  (5, 6, '2026-01-18 18:00:00', 7.78),
  (8, 6, '2026-01-18 18:00:00', 6.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (8, 5, 60, 0.01),
  (3, 8, 2, 2.00),
  (4, 8, 60, 3.00),
  (1, 9, 60, 2.00),
  (7, 5, 40, 3.00),
  (9, 8, 25, 2.33),
  (6, 5, 25, 1.25),
  (10, 9, 14, 1.25);
