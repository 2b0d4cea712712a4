-- Model-written sample data: the films are made up.

INSERT INTO films (id, title, minutes, min_age) VALUES
  (1, 'The Paper Lighthouse', 88, NULL),
  (2, 'Night Freight', 124, 16),
  (3, 'A Winter of Bees', 97, 12),
  (4, 'Salt Road', 141, 18),
  (5, 'Otter and the Moon', 72, 6),
  (6, 'Night Freight', 95, 12);

INSERT INTO screenings (id, film_id, starts, price) VALUES
  (1, 1, '2026-01-10 11:00:00', 6.00),
  (2, 2, '2026-01-10 20:30:00', 11.50),
  (3, 3, '2026-01-11 17:00:00', 9.00),
  (4, 2, '2026-01-14 21:00:00', 11.50),
  (5, 4, '2026-01-16 19:00:00', 10.00),
  (6, 1, '2026-01-17 11:00:00', 6.00),
  (7, 6, '2026-01-18 18:00:00', 8.00);

INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (1, 1, 14, 6.00),
  (2, 1, 15, 3.00),
  (3, 2, 40, 11.50),
  (4, 2, 41, 11.50),
  (5, 2, 7, NULL),
  (6, 3, 22, 0.00),
  (7, 4, 40, 11.50),
  (8, 4, 58, NULL),
  (9, 5, 33, 10.00),
  (10, 5, 34, NULL),
  (11, 6, 14, 6.00);
