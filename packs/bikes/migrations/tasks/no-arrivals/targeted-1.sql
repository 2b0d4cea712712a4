INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (6, 'Parkway Mall', 'Northside', 12),
  (7, 'Old Brewery', 'Centre', 20);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Chloe Tan', 'chloe@example.org', 'casual', '2025-02-17', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (7, 'electric', '2025-03-12', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (3, 3, 7, 5, 7, '2025-05-18 10:50:00', 8, 2.60),
  (6, 1, 6, 7, 6, '2025-06-02 08:40:00', 14, 2.40),
  (23, 4, 1, 4, 6, '2025-07-13 20:10:00', 19, 2.90),
  (30, 4, 1, 1, NULL, '2025-07-29 15:30:00', NULL, 1.00);
