INSERT INTO films (id, title, minutes, min_age) VALUES (2, 'The Paper Lighthouse', 141, 16);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (5, 2, '2026-01-11 17:00:00', 9.00),
  (10, 2, '2026-01-11 17:00:00', 1.51),
  (1, 2, '2026-01-01 00:00:00', 9.00),
  (7, 2, '2026-01-11 17:00:00', 50.00),
  (6, 2, '2026-01-11 17:00:00', 1.51);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES (3, 10, 6, 2.33);
