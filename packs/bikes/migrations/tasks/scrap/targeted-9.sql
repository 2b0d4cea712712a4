INSERT INTO stations (id, name, district, docks) VALUES
  (6, 'Riverside Park', 'Northside', 2),
  (100, 'Central Station', 'Harbour', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Chloe Tan', 'ada@example.org', 'annual', '2025-02-17', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (100, 'classic', '2025-09-01', '2025-09-03'),
  (6, 'electric', '2025-08-30', '2025-09-01'),
  (7, 'cargo', '2025-09-01', '2025-09-03'),
  (25, 'classic', '2025-08-30', '2025-09-03'),
  (1, 'electric', '2025-08-30', '2025-09-03');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (6, 6, 7, 100, 100, '2025-02-28 00:00:00', 8, 0.50),
  (28, 6, 100, 6, 100, '2025-06-10 15:35:00', 48, 0.00),
  (7, 6, 100, 6, 100, '2025-07-21 10:35:00', 30, 1.80),
  (100, 6, 25, 100, 6, '2025-07-21 10:35:00', 30, 0.50),
  (1, 6, 7, 6, 6, '2025-07-21 10:35:00', 30, 1.80);
