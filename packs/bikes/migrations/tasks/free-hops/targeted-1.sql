INSERT INTO stations (id, name, district, docks) VALUES (1, 'Observatory Hill', 'Northside', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Elsa Berg', 'chloe@example.org', 'annual', '2025-03-31', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Elsa Berg', 'dev@example.org', 'annual', '2025-03-31', 1);
INSERT INTO bikes (id, kind, bought, retired) VALUES (3, 'cargo', '2025-08-25', '2026-01-14');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (-1, 2, 3, 1, 1, '2025-03-14 00:00:00', 1, 2.00),
  (0, 2, 3, 1, 1, '2025-03-15 00:00:00', 2, 4.00),
  (1, 2, 3, 1, 1, '2025-03-15 00:00:00', 3, 4.00),
  (2, 2, 3, 1, 1, '2025-03-16 00:00:00', 5, 4.00),
  (3, 2, 3, 1, 1, '2025-03-17 00:00:00', 6, 4.00),
  (4, 2, 3, 1, 1, '2025-03-18 00:00:00', 7, 2.00),
  (5, 2, 3, 1, 1, '2025-03-19 00:00:00', 8, 2.00),
  (6, 2, 3, 1, 1, '2025-03-20 00:00:00', 9, 4.00),
  (7, 2, 3, 1, 1, '2025-03-21 00:00:00', 10, 2.00);
