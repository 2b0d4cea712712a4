INSERT INTO films (id, title, minutes, min_age) VALUES
  (4, 'Salt Road', 88, 18),
  (100, 'Salt Road', 5, 18);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (4, 100, '2025-03-02 00:00:00', 1.49),
  (1, 100, '2025-04-01 00:00:00', 16.00),
  (7, 100, '2025-04-01 00:00:00', 1.50);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (4, 7, 6, 0.00),
  (2, 4, 1, 0.00);
