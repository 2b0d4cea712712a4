INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (3, 'Riverside Park', 'Harbour', 16),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (6, 'Parkway Mall', 'Northside', 12),
  (7, 'Old Brewery', 'Centre', 20),
  (8, 'Observatory Hill', 'Northside', 8);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Farid Haddad', 'farid@example.org', 'monthly', '2025-03-22', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Ben Okafor', 'b.okafor@example.org', 'casual', '2025-05-02', 6);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (3, 'electric', '2024-02-20', NULL),
  (5, 'cargo', '2024-06-15', NULL),
  (6, 'classic', '2024-09-01', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (6, 1, 6, 7, 6, '2025-06-02 08:40:00', 14, 2.40),
  (11, 2, 3, 1, NULL, '2025-06-10 15:35:00', NULL, 1.00),
  (14, 9, 5, 5, 3, '2025-06-13 09:30:00', 55, 14.75);
