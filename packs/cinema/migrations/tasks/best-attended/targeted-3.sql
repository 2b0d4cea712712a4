INSERT INTO films (id, title, minutes, min_age) VALUES (5, 'A Winter of Bees', 72, 18);
INSERT INTO screenings (id, film_id, starts, price) VALUES
  (5, 5, '2024-03-01 23:59:59', 50.00),
  (1, 5, '2024-03-01 23:59:59', 50.00);
INSERT INTO tickets (id, screening_id, seat, paid) VALUES
  (5, 1, 119, 10.00),
  (0, 5, 119, NULL);
