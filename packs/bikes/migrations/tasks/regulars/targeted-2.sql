INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'University Gate', 'Northside', 8),
  (5, 'Market Square', 'Northside', 8),
  (6, 'Rowa', 'Centre', 8),
  (2, 'Parkway Mall', 'Northside', 8),
  (3, '0123', 'Centre', 8),
  (7, 'Old Brewery', 'Northside', 8);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Grace Kim', 'grace@example.org', 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Grace Kim', 'iris@example.org', 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Grace Kim', NULL, 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Grace Kim', NULL, 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Grace Kim', NULL, 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Grace Kim', NULL, 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Grace Kim', NULL, 'casual', '2026-01-14', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Grace Kim', 'ada@example.org', 'casual', '2026-01-14', 1);
INSERT INTO bikes (id, kind, bought, retired) VALUES (1, 'classic', '2025-08-25', '2025-09-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (1, 8, 1, 7, 2, '2025-06-30 12:20:00', 1, 2.70),
  (3, 8, 1, 7, 2, '2025-06-30 12:20:00', 1, 2.70),
  (27, 3, 1, 7, 2, '2025-06-30 12:20:00', 1, 2.70),
  (2, 8, 1, 7, NULL, '2025-04-01 00:00:00', NULL, 2.70),
  (8, 3, 1, 7, 6, '2025-04-01 00:00:00', 17, 2.70),
  (11, 3, 1, 7, NULL, '2025-06-30 12:20:00', NULL, 2.70);
