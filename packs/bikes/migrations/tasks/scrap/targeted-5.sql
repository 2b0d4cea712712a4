INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (2, 'Market Square', 'Centre', 20),
  (3, 'Riverside Park', 'Harbour', 16),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (7, 'Old Brewery', 'Centre', 20),
  (8, 'Observatory Hill', 'Northside', 8);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Chloe Tan', 'chloe@example.org', 'casual', '2025-02-17', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Elsa Berg', NULL, 'casual', '2025-03-09', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Grace Kim', 'grace@example.org', 'annual', '2025-04-05', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Hugo Lima', NULL, 'annual', '2025-04-18', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (2, 'classic', '2023-04-10', '2025-09-01'),
  (3, 'electric', '2024-02-20', NULL),
  (4, 'electric', '2024-02-20', NULL),
  (5, 'cargo', '2024-06-15', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (7, 'electric', '2025-03-12', NULL),
  (8, 'cargo', '2025-08-25', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (1, 3, 7, 4, 2, '2025-05-09 10:00:00', 8, 2.60),
  (2, 7, 6, 4, 1, '2025-05-11 16:00:00', 11, 2.10),
  (3, 3, 7, 5, 7, '2025-05-18 10:50:00', 8, 2.60),
  (9, 3, 4, 1, 4, '2025-06-08 16:05:00', 72, 15.40),
  (12, 1, 5, 4, 1, '2025-06-11 15:50:00', 19, 5.75),
  (16, 2, 1, 1, 2, '2025-06-19 08:40:00', 11, 2.10),
  (18, 1, 3, 2, 1, '2025-06-27 13:05:00', 11, 3.20),
  (20, 5, 2, 7, 7, '2025-06-30 18:40:00', 17, 2.70),
  (21, 7, 1, 4, 7, '2025-07-10 08:25:00', 30, 4.00),
  (22, 4, 7, 4, 4, '2025-07-11 08:45:00', 48, 10.60),
  (24, 4, 3, 1, 2, '2025-07-15 16:30:00', 6, 2.20),
  (25, 1, 1, 3, 5, '2025-07-15 17:15:00', 11, 2.10),
  (29, 3, 3, 3, 5, '2025-07-25 07:05:00', 34, 7.80),
  (30, 4, 1, 1, NULL, '2025-07-29 15:30:00', NULL, 1.00);
