INSERT INTO stations (id, name, district, docks) VALUES (1, 'Riverside Park', 'Harbour', 3);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Iris Novak', 'chloe@example.org', 'monthly', '2026-01-14', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (1, 'cargo', '2025-02-28', '2025-12-31');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (1, 5, 1, 1, 1, '2025-05-18 10:50:00', 48, 0.00),
  (6, 5, 1, 1, 1, '2025-05-18 10:50:00', 1, 2.10),
  (8, 5, 1, 1, 1, '2025-05-18 10:50:00', 48, 0.00);
