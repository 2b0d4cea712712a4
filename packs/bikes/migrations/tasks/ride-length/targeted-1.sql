INSERT INTO stations (id, name, district, docks) VALUES
  (46, 'Central Station', 'Northside', 24),
  (16, 'Old Brewery', 'Northside', 24),
  (7, 'University Gate', 'Centre', 28);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (15, 'Grace Kim', 'chloe@example.org', 'monthly', '2025-03-09', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (46, 'classic', '2024-06-15', '2025-04-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (7, 15, 46, 7, 16, '2025-06-03 19:10:00', 45, 100.00),
  (2, 15, 46, 16, 16, '2025-03-31 09:30:00', 15, 100.00),
  (4, 15, 46, 16, 16, '2025-12-31 00:00:00', 15, 100.00);
