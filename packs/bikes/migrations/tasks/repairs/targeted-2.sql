INSERT INTO stations (id, name, district, docks) VALUES
  (6, 'Riverside Park', 'Northside', 4),
  (8, 'Central Station', 'Harbour', 12),
  (2, 'Parkway Mall', 'Harbour', 12),
  (1, 'Old Brewery', 'Harbour', 4),
  (5, 'Ferry Terminal', 'Harbour', 12);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Farid Haddad', 'b.okafor@example.org', 'casual', '2025-04-01', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Ben Okafor', 'farid@example.org', 'monthly', '2026-01-14', 2);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (5, 'electric', '2025-08-25', '2025-09-01'),
  (2, 'cargo', '2025-08-25', '2025-09-01'),
  (1, 'electric', '2025-02-28', '2025-09-01'),
  (9041, 'electric', '2025-08-25', '2025-09-01'),
  (8, 'electric', '2024-06-15', '2025-09-01'),
  (6, 'cargo', '2025-08-25', '2025-09-01'),
  (3, 'electric', '2025-02-28', '2025-09-01'),
  (4, 'electric', '2024-06-15', '2025-02-28');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (5, 6, 5, 6, 2, '2025-12-31 23:59:59', 55, 1.00),
  (1, 2, 5, 8, 8, '2025-06-02 08:40:00', 1, 19.99),
  (2, 6, 8, 6, 1, '2025-06-10 15:35:00', 30, 10.60);
