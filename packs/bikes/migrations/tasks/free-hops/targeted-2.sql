INSERT INTO stations (id, name, district, docks) VALUES
  (4, 'Parkway Mall', 'Centre', 30),
  (6, 'Riverside Park', 'Centre', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Ben Okafor', 'chloe@example.org', 'annual', '2024-03-01', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Elsa Berg', NULL, 'annual', '2025-02-17', 4);
INSERT INTO bikes (id, kind, bought, retired) VALUES (4, 'electric', '2025-01-31', '2025-03-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (4, 4, 4, 6, NULL, '2025-07-22 16:00:00', NULL, 19.99),
  (7, 4, 4, 4, 6, '2025-05-09 10:00:00', 3, 1.25);
