INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Old Brewery', 'Harbour', 1),
  (25, 'Parkway Mall', 'Harbour', 1),
  (4, 'Market Square', 'Northside', 1),
  (7, 'Riverside Park', 'Harbour', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'iris@example.org', 'monthly', '2025-01-31', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Ada Moreno', 'b.okafor@example.org', 'monthly', '2025-01-31', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (1, 'cargo', '2025-03-03', '2025-04-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (26, 6, 1, 7, 25, '2025-05-09 10:00:00', 4, 14.75),
  (1, 6, 1, 7, 7, '2024-03-01 00:00:00', 4, 14.75),
  (8, 6, 1, 7, 7, '2025-05-09 10:00:00', 4, 14.75),
  (7, 6, 1, 7, 7, '2024-03-01 00:00:00', 4, 14.75);
