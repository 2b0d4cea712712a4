INSERT INTO films (id, title, minutes, min_age) VALUES
  (5, 'A Winter of Bees', 130, 9),
  (1, 'Salt Road', 130, 17);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (5, 5, '2025-03-02 23:59:59', 8.00),
  (3, 5, '2026-01-17 11:00:00', 10.00),
  (1, 5, '2026-01-17 11:00:00', 11.00),
  (6, 5, '2026-01-17 11:00:00', 8.01);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (3, 3, 36, 7.00),
  (5, 1, 35, 9.00),
  (1, 3, 37, 8.00),
  (6, 1, 39, 7.78),
  (8, 3, 39, 8.00),
  (4, 1, 36, 8.00);
