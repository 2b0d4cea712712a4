INSERT INTO stations (id, name, district, docks) VALUES
  (2, 'Market Square', 'Centre', 20),
  (3, 'Riverside Park', 'Harbour', 16),
  (4, 'Ferry Terminal', 'Harbour', 24),
  (5, 'University Gate', 'Northside', 28),
  (7, 'Old Brewery', 'Centre', 20),
  (8, 'Observatory Hill', 'Northside', 8);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Elsa Berg', NULL, 'casual', '2025-03-09', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Grace Kim', 'grace@example.org', 'annual', '2025-04-05', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Hugo Lima', NULL, 'annual', '2025-04-18', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (10, 'Iris Novak', 'iris@example.org', 'monthly', '2025-08-30', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (4, 'electric', '2024-02-20', NULL),
  (6, 'classic', '2024-09-01', NULL),
  (8, 'cargo', '2025-08-25', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES (26, 5, 1, 5, 2, '2025-07-16 07:40:00', 8, 1.80);
