INSERT INTO stations (id, name, district, docks) VALUES (2, 'Market Square', 'Northside', 12);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Elsa Berg', 'dev@example.org', 'annual', '2025-02-02', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (1, 'cargo', '2025-03-12', '2025-04-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (2, 4, 1, 2, 2, '2025-04-06 00:00:00', 2, 4.00),
  (18, 4, 1, 2, 2, '2025-04-07 00:00:00', 2, 15.40),
  (3, 4, 1, 2, 2, '2025-04-08 00:00:00', 2, 4.00),
  (6, 4, 1, 2, 2, '2025-04-09 00:00:00', 2, 15.40);
