INSERT INTO stations (id, name, district, docks) VALUES
  (7, 'Observatory Hill', 'Northside', 1),
  (1, 'Central Station', 'Harbour', 28),
  (4, 'Parkway Mall', 'Northside', 28),
  (2, 'Old Brewery', 'Harbour', 28),
  (3, 'Riverside Park', 'Harbour', 28),
  (1013, 'Market Square', 'Centre', 1),
  (6, 'University Gate', 'Centre', 1),
  (5, 'Ferry Terminal', 'Northside', 28);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Grace Kim', 'ada@example.org', 'monthly', '2025-02-07', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1013, 'Iris Novak', 'farid@example.org', 'casual', '2025-02-04', 6);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (7, 'electric', '2024-02-20', '2024-03-01'),
  (1013, 'classic', '2023-04-10', '2024-03-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (2, 6, 7, 7, 4, '2025-03-03 09:30:00', 2, 2.60),
  (1, 6, 7, 7, 1013, '2025-06-01 00:00:00', 6, 2.60),
  (6, 1013, 1013, 7, 6, '2025-06-30 23:59:59', 34, 2.70),
  (1013, 6, 7, 7, 6, '2025-03-03 09:30:00', 2, 3.00),
  (7, 6, 7, 1, 4, '2025-06-01 00:00:00', 34, 3.20);
