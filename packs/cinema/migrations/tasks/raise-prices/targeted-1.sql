INSERT INTO films (id, title, minutes, min_age) VALUES (2, 'Salt Road', 2, 16);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (1, 2, '2026-01-10 11:00:00', 8.00),
  (4, 2, '2026-01-10 11:00:00', 4.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (2, 4, 120, 0.00),
  (1, 4, 15, NULL),
  (3, 1, 40, 0.00),
  (5, 1, 33, 0.00),
  (6, 1, 41, 0.00);
