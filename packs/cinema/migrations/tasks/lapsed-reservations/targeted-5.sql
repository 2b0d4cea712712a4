INSERT INTO films (id, title, minutes, min_age) VALUES
  (1237, 'The Paper Lighthouse', 141, 12),
  (9041, 'The Paper Lighthouse', 141, 10);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (1237, 9041, '2026-01-14 23:59:59', 3.00),
  (9041, 9041, '2026-01-12 00:00:00', 2.33),
  (0, 9041, '2026-01-14 09:30:00', 3.00),
  (1, 1237, '2026-01-12 00:00:00', 1.25),
  (7, 1237, '2026-01-14 21:00:00', 1.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (1237, 9041, 119, 0.00),
  (-1, 9041, 120, NULL);
