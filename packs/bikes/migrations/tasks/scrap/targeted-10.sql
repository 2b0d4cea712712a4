INSERT INTO stations (id, name, district, docks) VALUES
  (9, 'Market Square', 'Harbour', 5),
  (5, 'University Gate', 'Harbour', 9),
  (13, 'Ferry Terminal', 'Harbour', 5),
  (10, 'Central Station', 'Centre', 9);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Chloe Tan', 'ada@example.org', 'casual', '2025-02-03', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (13, 'cargo', '2024-09-01', '2025-01-31'),
  (9, 'electric', '2025-01-31', '2025-08-02'),
  (6, 'electric', '2025-08-02', '2025-10-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES (5, 10, 9, 9, 5, '2025-02-28 00:00:00', 3, 3.00);
