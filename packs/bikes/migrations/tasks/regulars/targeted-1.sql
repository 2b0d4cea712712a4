INSERT INTO stations (id, name, district, docks) VALUES
  (7, 'Observatory Hill', 'Northside', 1),
  (3, 'Market Square', 'Centre', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, '0123', 'grace@example.org', 'casual', '2025-03-22', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, '0123', 'dev@example.org', 'annual', '2025-04-05', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, '0123', 'farid@example.org', 'monthly', '2025-03-01', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, '0123', 'ada@example.org', 'annual', '2025-04-05', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, '0123', 'iris@example.org', 'annual', '2025-04-05', 6);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9041, '0123', 'b.okafor@example.org', 'annual', '2025-04-05', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (8, '0123', 'chloe@example.org', 'monthly', '2025-04-05', 6);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (8, 'classic', '2024-09-01', '2025-04-01'),
  (3, 'electric', '2024-09-01', '2025-03-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (7, 4, 3, 3, 3, '2025-06-27 13:05:00', 1, 0.00),
  (3, 3, 3, 3, 3, '2025-06-11 15:50:00', 1, 0.00),
  (8, 4, 3, 7, 3, '2025-06-27 13:05:00', 1, 0.00),
  (2, 4, 3, 7, 3, '2025-06-27 13:05:00', 1, 0.00),
  (27, 2, 3, 3, 3, '2025-06-11 15:50:00', 55, 0.00),
  (11, 4, 3, 7, 7, '2025-05-09 10:00:00', 10, 2.20),
  (9041, 2, 3, 7, 7, '2026-01-01 23:59:59', 55, 0.01),
  (6, 7, 3, 3, 7, '2025-07-22 16:00:00', 1, 2.20),
  (4, 3, 3, 3, 3, '2025-07-25 07:05:00', 100, 3.00),
  (5, 2, 3, 7, 7, '2025-07-22 16:00:00', 48, 2.70);
