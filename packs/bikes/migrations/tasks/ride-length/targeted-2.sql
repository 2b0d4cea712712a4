INSERT INTO stations (id, name, district, docks) VALUES
  (45, 'Observatory Hill', 'Centre', 3),
  (3, 'Ferry Terminal', 'Northside', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Elsa Berg', 'farid@example.org', 'monthly', '2024-03-01', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Chloe Tan', NULL, 'annual', '2025-03-01', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (2, 'electric', '2023-04-10', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (45, 3, 2, 3, NULL, '2025-05-09 10:00:00', NULL, 2.90),
  (2, 7, 2, 3, 45, '2025-05-09 10:00:00', 46, 1.00);
