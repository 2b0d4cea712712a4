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
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Farid Haddad', 'farid@example.org', 'monthly', '2025-03-22', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Grace Kim', 'grace@example.org', 'annual', '2025-04-05', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Hugo Lima', NULL, 'annual', '2025-04-18', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Ben Okafor', 'b.okafor@example.org', 'casual', '2025-05-02', 6);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Iris Novak', 'iris@example.org', 'monthly', '2025-08-30', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (2, 'classic', '2023-04-10', '2025-09-01'),
  (3, 'electric', '2024-02-20', NULL),
  (5, 'cargo', '2024-06-15', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (7, 'electric', '2025-03-12', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (3, 3, 7, 5, 7, '2025-05-18 10:50:00', 8, 2.60),
  (5, 1, 6, 1, 7, '2025-05-30 07:05:00', 48, 5.80),
  (11, 2, 3, 1, NULL, '2025-06-10 15:35:00', NULL, 1.00),
  (13, 1, 5, 5, 3, '2025-06-12 14:45:00', 23, 6.75),
  (14, 9, 5, 5, 3, '2025-06-13 09:30:00', 55, 14.75),
  (18, 1, 3, 2, 1, '2025-06-27 13:05:00', 11, 3.20),
  (19, 6, 7, 3, 5, '2025-06-30 12:20:00', 19, 4.80),
  (20, 5, 2, 7, 7, '2025-06-30 18:40:00', 17, 2.70),
  (26, 5, 1, 5, 2, '2025-07-16 07:40:00', 8, 1.80),
  (29, 3, 3, 3, 5, '2025-07-25 07:05:00', 34, 7.80);
