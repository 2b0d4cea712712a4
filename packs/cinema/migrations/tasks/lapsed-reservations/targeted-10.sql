INSERT INTO films (id, title, minutes, min_age) VALUES (7, 'Salt Road', 124, 18);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (3, 7, '2025-03-01 23:59:59', 9.00),
  (2, 7, '2025-03-02 00:00:00', 6.00),
  (0, 7, '2025-03-02 00:00:00', 6.00),
  (4, 7, '2026-01-01 09:30:00', 11.50);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (3, 0, 4, 0.01),
  (5, 0, 34, 0.01),
  (4, 3, 34, 3.00),
  (-1, 3, 4, 0.01),
  (1, 0, 120, 3.00),
  (0, 3, 120, NULL),
  (7, 3, 3, NULL),
  (2, 2, 58, 3.00);
