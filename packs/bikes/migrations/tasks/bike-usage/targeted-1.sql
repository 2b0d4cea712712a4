INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (2, 'Market Square', 'Centre', 20),
  (3, 'Riverside Park', 'Harbour', 16),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (6, 'Parkway Mall', 'Northside', 12),
  (7, 'Old Brewery', 'Centre', 20);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Chloe Tan', 'chloe@example.org', 'casual', '2025-02-17', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Elsa Berg', NULL, 'casual', '2025-03-09', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Grace Kim', 'grace@example.org', 'annual', '2025-04-05', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Hugo Lima', NULL, 'annual', '2025-04-18', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (2, 'classic', '2023-04-10', '2025-09-01'),
  (3, 'electric', '2024-02-20', NULL),
  (4, 'electric', '2024-02-20', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (7, 'electric', '2025-03-12', NULL),
  (8, 'cargo', '2025-08-25', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (2, 7, 6, 4, 1, '2025-05-11 16:00:00', 11, 2.10),
  (3, 3, 7, 5, 7, '2025-05-18 10:50:00', 8, 2.60),
  (6, 1, 6, 7, 6, '2025-06-02 08:40:00', 14, 2.40),
  (7, 7, 3, 6, 5, '2025-06-03 08:45:00', 6, 2.20),
  (9, 3, 4, 1, 4, '2025-06-08 16:05:00', 72, 15.40),
  (18, 1, 3, 2, 1, '2025-06-27 13:05:00', 11, 3.20),
  (25, 1, 1, 3, 5, '2025-07-15 17:15:00', 11, 2.10),
  (26, 5, 1, 5, 2, '2025-07-16 07:40:00', 8, 1.80),
  (27, 1, 4, 5, 1, '2025-07-21 10:35:00', 8, 2.60),
  (29, 3, 3, 3, 5, '2025-07-25 07:05:00', 34, 7.80);
