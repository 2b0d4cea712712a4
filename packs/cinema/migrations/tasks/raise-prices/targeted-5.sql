INSERT INTO films (id, title, minutes, min_age) VALUES
  (3, 'Night Freight', 1, 17),
  (2, 'Night Freight', 1, 16);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (1, 2, '2026-01-10 11:00:00', 1.01),
  (2, 2, '2026-01-10 11:00:00', 7.99),
  (3, 2, '2026-01-10 11:00:00', 1.01),
  (5, 2, '2026-01-10 11:00:00', 1.01),
  (7, 2, '2026-01-10 11:00:00', 1.01),
  (6, 2, '2026-01-10 11:00:00', 1.01),
  (100, 2, '2026-01-10 11:00:00', 7.99),
  (25, 2, '2026-01-10 11:00:00', 1.01);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (2, 3, 120, 0.50),
  (1, 7, 2, 0.50);
