INSERT INTO films (id, title, minutes, min_age) VALUES (4, 'Salt Road', 97, 18);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (7, 4, '2025-04-01 09:30:00', 1.50),
  (3, 4, '2026-01-14 09:30:00', 1.50),
  (2, 4, '2025-04-01 09:30:00', 1.50),
  (4, 4, '2025-04-01 09:30:00', 1.50),
  (1, 4, '2026-01-14 09:30:00', 1.50),
  (6, 4, '2026-01-14 09:30:00', 1.25);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (4, 1, 1, 0.00),
  (3, 1, 119, 0.00),
  (7, 2, 1, 0.00),
  (8, 1, 10, 0.01);
