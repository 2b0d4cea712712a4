INSERT INTO stations (id, name, district, docks) VALUES
  (5, 'University Gate', 'Harbour', 7),
  (-1, 'Parkway Mall', 'Centre', 3),
  (0, 'Riverside Park', 'Harbour', 10),
  (1, 'Old Brewery', 'Centre', 3),
  (9041, 'Central Station', 'Harbour', 8),
  (4, 'Ferry Terminal', 'Centre', 7),
  (3, 'Market Square', 'Centre', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (-1, 'Iris Novak', 'farid@example.org', 'annual', '2025-03-02', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Iris Novak', NULL, 'annual', '2025-03-02', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Grace Kim', 'b.okafor@example.org', 'casual', '2025-03-02', 7);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, 'Iris Novak', NULL, 'annual', '2025-04-05', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Hugo Lima', 'iris@example.org', 'annual', '2025-03-02', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Hugo Lima', NULL, 'casual', '2025-03-02', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Grace Kim', 'dev@example.org', 'casual', '2025-04-05', -1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (100, 'Hugo Lima', 'ada@example.org', 'casual', '2025-03-02', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (18, 'Iris Novak', NULL, 'casual', '2025-03-02', 100);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (0, 'Grace Kim', 'chloe@example.org', 'casual', '2025-04-05', 18);
INSERT INTO bikes (id, kind, bought, retired) VALUES (0, 'classic', '2025-03-31', '2025-09-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (7, 18, 0, -1, 4, '2026-01-01 00:00:00', 6, 0.01),
  (5, 8, 0, 4, 5, '2025-02-28 23:59:59', 1237, 0.01),
  (1, 8, 0, 4, 3, '2026-01-01 00:00:00', 8, 0.00),
  (4, 9, 0, 4, 3, '2025-06-30 12:20:00', 9, 2.90),
  (2, 8, 0, 0, 1, '2025-02-28 23:59:59', 6, 2.90),
  (6, 8, 0, -1, 1, '2025-02-28 23:59:59', 1, 2.90);
