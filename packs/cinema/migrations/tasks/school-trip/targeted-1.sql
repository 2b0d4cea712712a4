INSERT INTO films (id, title, minutes, min_age) VALUES
  (13, 'Night Freight', 1, 14),
  (4, 'Night Freight', 7, 15),
  (5, 'Salt Road', 7, NULL),
  (3, 'Night Freight', 1, 12),
  (7, 'A Winter of Bees', 1, 10);
