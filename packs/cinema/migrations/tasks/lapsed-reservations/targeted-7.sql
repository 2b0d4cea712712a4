INSERT INTO films (id, title, minutes, min_age) VALUES
  (3, 'Salt Road', 95, 6),
  (1, 'Night Freight', 3, 16);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (3, 3, '2026-02-15 00:00:00', 50.00),
  (6, 3, '2026-01-14 09:30:00', 50.00),
  (100, 3, '2026-02-15 00:00:00', 50.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (6, 3, 25, NULL),
  (3, 6, 22, NULL),
  (-1, 6, 25, NULL);
