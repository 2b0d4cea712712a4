INSERT INTO films (id, title, minutes, min_age) VALUES
  (3, 'Salt Road', 72, 12),
  (2, 'Salt Road', 72, 12);
INSERT INTO screenings (id, film_id, starts, price) VALUES (3, 3, '2026-01-10 20:30:00', 49.99);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (3, 3, 2, NULL),
  (1, 3, 1, 0.00),
  (11, 3, 33, 0.00),
  (7, 3, 41, 0.00);
