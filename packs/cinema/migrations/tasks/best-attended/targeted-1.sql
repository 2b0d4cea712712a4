INSERT INTO films (id, title, minutes, min_age) VALUES
  (1, 'Salt Road', 141, 12),
  (2, 'The Paper Lighthouse', 7, NULL);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (3, 2, '2026-01-14 21:00:00', 2.33),
  (1, 1, '2026-01-16 19:00:00', 50.00),
  (2, 1, '2026-01-14 21:00:00', 50.00),
  (5, 1, '2026-01-18 18:00:00', 2.33),
  (0, 1, '2026-01-14 21:00:00', 1.25);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (1, 2, 119, NULL),
  (2, 1, 1, 0.00),
  (3, 5, 1, NULL),
  (4, 2, 1, 0.00),
  (1237, 2, 15, 0.00);
