INSERT INTO films (id, title, minutes, min_age) VALUES
  (1, 'The Paper Lighthouse', 88, NULL),
  (2, 'Night Freight', 124, 16),
  (4, 'Salt Road', 141, 18),
  (6, 'Night Freight', 95, 12);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (2, 2, '2026-01-10 20:30:00', 11.50),
  (5, 4, '2026-01-16 19:00:00', 10.00),
  (7, 6, '2026-01-18 18:00:00', 8.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (4, 2, 41, 11.50),
  (10, 5, 34, NULL);
