-- Model-written sample data: the people and places are made up.

INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (2, 'Market Square', 'Centre', 20),
  (3, 'Riverside Park', 'Harbour', 16),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (6, 'Parkway Mall', 'Northside', 12),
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
  (4, 'electric', '2024-02-20', NULL),
  (5, 'cargo', '2024-06-15', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (7, 'electric', '2025-03-12', NULL),
  (8, 'cargo', '2025-08-25', NULL);

INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (1, 3, 7, 4, 2, '2025-05-09 10:00:00', 8, 2.6),
  (2, 7, 6, 4, 1, '2025-05-11 16:00:00', 11, 2.1),
  (3, 3, 7, 5, 7, '2025-05-18 10:50:00', 8, 2.6),
  (4, 6, 4, 5, 4, '2025-05-26 08:45:00', 17, 4.4),
  (5, 1, 6, 1, 7, '2025-05-30 07:05:00', 48, 5.8),
  (6, 1, 6, 7, 6, '2025-06-02 08:40:00', 14, 2.4),
  (7, 7, 3, 6, 5, '2025-06-03 08:45:00', 6, 2.2),
  (8, 4, 6, 2, 6, '2025-06-03 19:10:00', 55, 6.5),
  (9, 3, 4, 1, 4, '2025-06-08 16:05:00', 72, 15.4),
  (10, 2, 1, 4, 1, '2025-06-09 13:10:00', 11, 2.1),
  (11, 2, 3, 1, NULL, '2025-06-10 15:35:00', NULL, 1.0),
  (12, 1, 5, 4, 1, '2025-06-11 15:50:00', 19, 5.75),
  (13, 1, 5, 5, 3, '2025-06-12 14:45:00', 23, 6.75),
  (14, 9, 5, 5, 3, '2025-06-13 09:30:00', 55, 14.75),
  (15, 2, 4, 6, 4, '2025-06-15 18:35:00', 19, 4.8),
  (16, 2, 1, 1, 2, '2025-06-19 08:40:00', 11, 2.1),
  (17, 6, 3, 1, 4, '2025-06-26 07:45:00', 34, 7.8),
  (18, 1, 3, 2, 1, '2025-06-27 13:05:00', 11, 3.2),
  (19, 6, 7, 3, 5, '2025-06-30 12:20:00', 19, 4.8),
  (20, 5, 2, 7, 7, '2025-06-30 18:40:00', 17, 2.7),
  (21, 7, 1, 4, 7, '2025-07-10 08:25:00', 30, 4.0),
  (22, 4, 7, 4, 4, '2025-07-11 08:45:00', 48, 10.6),
  (23, 4, 1, 4, 6, '2025-07-13 20:10:00', 19, 2.9),
  (24, 4, 3, 1, 2, '2025-07-15 16:30:00', 6, 2.2),
  (25, 1, 1, 3, 5, '2025-07-15 17:15:00', 11, 2.1),
  (26, 5, 1, 5, 2, '2025-07-16 07:40:00', 8, 1.8),
  (27, 1, 4, 5, 1, '2025-07-21 10:35:00', 8, 2.6),
  (28, 1, 3, 5, 4, '2025-07-22 16:00:00', 55, 12.0),
  (29, 3, 3, 3, 5, '2025-07-25 07:05:00', 34, 7.8),
  (30, 4, 1, 1, NULL, '2025-07-29 15:30:00', NULL, 1.0);
