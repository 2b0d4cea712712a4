INSERT INTO stations (id, name, district, docks) VALUES
  (7, 'University Gate', 'Northside', 1),
  (25, 'Parkway Mall', 'Northside', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (25, 'Ben Okafor', 'b.okafor@example.org', 'casual', '2025-04-05', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Grace Kim', 'dev@example.org', 'casual', '2025-05-02', 25);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (25, 'classic', '2024-09-01', '2025-08-02'),
  (10, 'electric', '2024-09-01', '2025-08-02'),
  (8, 'electric', '2024-09-01', '2025-09-01'),
  (3, 'classic', '2024-09-01', '2025-08-02'),
  (9041, 'classic', '2024-02-20', '2025-08-02'),
  (5, 'electric', '2025-08-02', '2025-09-01'),
  (1, 'classic', '2024-02-20', '2025-08-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (25, 25, 25, 7, 25, '2026-01-14 00:00:00', 7, 5.75),
  (8, 25, 8, 7, 7, '2025-06-02 08:40:00', 2, 0.00),
  (9041, 8, 25, 25, 25, '2025-06-02 08:40:00', 34, 0.00),
  (3, 8, 25, 7, 25, '2026-01-14 00:00:00', 7, 0.00),
  (6, 8, 25, 25, 25, '2025-06-15 18:35:00', 72, 5.75),
  (10, 25, 25, 25, 25, '2025-06-02 08:40:00', 34, 6.50),
  (17, 8, 25, 25, 25, '2025-05-09 10:00:00', 7, 6.50),
  (1237, 8, 10, 25, 25, '2025-06-15 18:35:00', 100, 0.00),
  (2, 25, 25, 25, 7, '2026-01-14 00:00:00', 72, 5.75),
  (7, 25, 25, 7, 25, '2025-06-02 08:40:00', 100, 2.33);
