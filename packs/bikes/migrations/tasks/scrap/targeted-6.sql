INSERT INTO stations (id, name, district, docks) VALUES (6, 'Parkway Mall', 'Centre', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Elsa Berg', 'b.okafor@example.org', 'casual', '2026-01-14', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (6, 'cargo', '2025-12-31', NULL),
  (2, 'cargo', '2024-02-20', '2025-08-30'),
  (25, 'cargo', '2024-03-01', '2025-09-02'),
  (8, 'cargo', '2025-08-25', '2025-08-30'),
  (100, 'cargo', '2024-06-15', '2025-03-03'),
  (7, 'cargo', '2025-03-03', '2025-09-02'),
  (1, 'cargo', '2025-09-03', '2025-10-02'),
  (5, 'cargo', '2025-03-12', '2025-09-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES (6, 6, 1, 6, 6, '2025-06-03 19:10:00', 1, 3.20);
