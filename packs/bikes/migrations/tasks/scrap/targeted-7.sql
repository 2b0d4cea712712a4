INSERT INTO stations (id, name, district, docks) VALUES
  (4, 'Observatory Hill', 'Harbour', 6),
  (1237, 'Riverside Park', 'Harbour', 6),
  (6, 'Old Brewery', 'Harbour', 6),
  (10, 'Ferry Terminal', 'Harbour', 6);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Ben Okafor', 'dev@example.org', 'monthly', '2025-01-12', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1237, 'classic', '2025-03-31', '2025-09-01'),
  (4, 'cargo', '2025-03-31', '2025-09-01'),
  (18, 'classic', '2025-08-25', '2025-09-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (22, 4, 18, 6, 1237, '2026-01-15 00:00:00', 30, 2.40),
  (4, 4, 18, 6, 1237, '2025-07-15 17:15:00', 30, 0.00),
  (1237, 4, 4, 6, 10, '2025-07-15 17:15:00', 1237, 0.00),
  (28, 4, 18, 6, 1237, '2025-07-15 17:15:00', 1237, 0.00);
