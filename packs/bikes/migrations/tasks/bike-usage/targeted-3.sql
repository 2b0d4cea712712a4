INSERT INTO stations (id, name, district, docks) VALUES
  (9041, 'Observatory Hill', 'Northside', 24),
  (7, 'Parkway Mall', 'Northside', 24),
  (6, 'Market Square', 'Northside', 2),
  (10, 'Old Brewery', 'Northside', 2),
  (1, 'Riverside Park', 'Northside', 2),
  (2, 'University Gate', 'Northside', 2),
  (4, 'Central Station', 'Northside', 24),
  (8, 'Ferry Terminal', 'Northside', 24);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Grace Kim', 'dev@example.org', 'casual', '2025-04-01', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Hugo Lima', 'grace@example.org', 'monthly', '2025-03-09', 10);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (7, 'cargo', '2024-02-20', '2025-03-03'),
  (9041, 'cargo', '2023-04-10', '2025-03-03'),
  (6, 'cargo', '2024-02-20', NULL),
  (0, 'cargo', '2023-04-10', NULL),
  (4, 'cargo', '2023-04-10', '2025-03-03'),
  (5, 'cargo', '2023-04-10', '2025-03-03'),
  (-1, 'cargo', '2023-04-10', '2025-03-03');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (7, 6, -1, 2, 9041, '2025-07-16 07:40:00', 1, 100.00),
  (10, 6, 6, 2, 1, '2025-07-10 08:25:00', 1, 1234.57),
  (9041, 6, 6, 2, NULL, '2025-07-16 07:40:00', NULL, 1234.57),
  (0, 6, 9041, 2, 9041, '2026-01-01 23:59:59', 1, 1234.57),
  (6, 6, 9041, 2, 7, '2025-07-16 07:40:00', 1, 100.00),
  (15, 6, 9041, 2, 7, '2025-07-16 07:40:00', 1, 1234.57),
  (25, 6, -1, 2, 1, '2025-07-16 07:40:00', 1, 1234.57),
  (27, 6, -1, 2, 9041, '2025-06-30 18:40:00', 1, 100.00);
