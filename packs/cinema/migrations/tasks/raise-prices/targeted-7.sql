INSERT INTO films (id, title, minutes, min_age) VALUES
  (5, 'Otter and the Moon', 72, 12),
  (6, 'Otter and the Moon', 72, 12);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (5, 5, '2026-01-11 17:00:00', 2.50),
  (6, 6, '2026-01-11 17:00:00', 2.50),
  (1, 6, '2026-01-11 17:00:00', 2.50),
  (4, 5, '2025-04-01 09:30:00', 8.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES (1, 5, 1, 0.00);
