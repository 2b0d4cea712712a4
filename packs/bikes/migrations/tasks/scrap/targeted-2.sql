INSERT INTO stations (id, name, district, docks) VALUES
  (3, 'Riverside Park', 'Harbour', 16),
  (5, 'University Gate', 'Northside', 28),
  (7, 'Old Brewery', 'Centre', 20);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Elsa Berg', NULL, 'casual', '2025-03-09', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (1, 'classic', '2023-04-10', NULL),
  (2, 'classic', '2023-04-10', '2025-09-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (20, 5, 2, 7, 7, '2025-06-30 18:40:00', 17, 2.70),
  (25, 1, 1, 3, 5, '2025-07-15 17:15:00', 11, 2.10);
