INSERT INTO stations (id, name, district, docks) VALUES
  (0, 'Old Brewery', 'Harbour', 30),
  (1, 'Riverside Park', 'Harbour', 30);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Ben Okafor', 'chloe@example.org', 'annual', '2025-04-01', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'cargo', '2024-03-01', '2025-03-31'),
  (0, 'electric', '2024-03-01', '2025-03-31');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (1, 9, 1, 0, 1, '2024-12-29 00:00:00', 7, 0.01),
  (2, 9, 1, 0, 1, '2024-12-30 00:00:00', 7, 0.00),
  (3, 9, 1, 1, 1, '2025-01-01 00:00:00', 7, 0.01),
  (4, 9, 1, 1, 1, '2025-01-02 00:00:00', 7, 0.00),
  (5, 9, 0, 0, 1, '2025-01-03 00:00:00', 7, 0.01),
  (6, 9, 0, 1, 1, '2025-01-04 00:00:00', 7, 0.00),
  (7, 9, 0, 0, 1, '2025-01-05 00:00:00', 7, 0.01),
  (8, 9, 1, 0, 1, '2025-01-06 00:00:00', 7, 0.01),
  (9, 9, 1, 0, 1, '2025-01-07 00:00:00', 7, 0.01),
  (10, 9, 1, 0, 1, '2025-01-08 00:00:00', 7, 0.01),
  (11, 9, 0, 0, 1, '2025-01-09 00:00:00', 7, 0.01),
  (12, 9, 1, 1, 1, '2025-01-10 00:00:00', 7, 0.01);
