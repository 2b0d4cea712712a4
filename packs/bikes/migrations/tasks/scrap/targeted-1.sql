INSERT INTO stations (id, name, district, docks) VALUES
  (2, 'University Gate', 'Northside', 1237),
  (3, 'Ferry Terminal', 'Northside', 1237),
  (6, 'Market Square', 'Harbour', 1237),
  (5, 'Riverside Park', 'Harbour', 1237),
  (100, 'Parkway Mall', 'Harbour', 1237),
  (1, 'Observatory Hill', 'Harbour', 1237),
  (7, 'Central Station', 'Northside', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Dev Patel', 'b.okafor@example.org', 'casual', '2025-04-18', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (2, 'electric', '2025-03-12', '2026-09-01'),
  (5, 'cargo', '2024-02-20', '2024-09-01'),
  (4, 'cargo', '2024-02-20', '2026-09-01'),
  (1, 'cargo', '2024-02-20', '2024-09-01'),
  (3, 'electric', '2025-03-12', '2026-09-01'),
  (10, 'cargo', '2026-09-01', NULL),
  (8, 'cargo', '2025-03-12', '2026-09-01'),
  (6, 'cargo', '2025-03-12', '2026-09-01'),
  (7, 'cargo', '2024-02-20', NULL),
  (9041, 'electric', '2026-09-01', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (6, 5, 5, 5, 5, '2025-06-13 09:30:00', 7, 2.70),
  (4, 5, 5, 5, 6, '2025-07-10 08:25:00', 7, 5.75),
  (30, 5, 5, 3, NULL, '2025-06-13 09:30:00', NULL, 1.00),
  (9041, 5, 5, 3, 5, '2025-06-27 13:05:00', 88, 1.00);
