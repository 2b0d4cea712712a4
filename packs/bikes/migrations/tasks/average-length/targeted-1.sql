INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (2, 'Market Square', 'Centre', 20),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (6, 'Parkway Mall', 'Northside', 12),
  (7, 'Old Brewery', 'Centre', 20);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (3, 'electric', '2024-02-20', NULL),
  (6, 'classic', '2024-09-01', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (6, 1, 6, 7, 6, '2025-06-02 08:40:00', 14, 2.40),
  (11, 2, 3, 1, NULL, '2025-06-10 15:35:00', NULL, 1.00),
  (16, 2, 1, 1, 2, '2025-06-19 08:40:00', 11, 2.10),
  (23, 4, 1, 4, 6, '2025-07-13 20:10:00', 19, 2.90);
