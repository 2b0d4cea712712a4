INSERT INTO stations (id, name, district, docks) VALUES
  (6, 'Market Square', 'Northside', 28),
  (100, 'Riverside Park', 'Northside', 8);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Elsa Berg', 'ada@example.org', 'annual', '2025-03-01', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (1, 'electric', '2023-04-10', '2025-03-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (6, 5, 1, 6, 100, '2025-07-01 00:00:00', 17, 0.00),
  (100, 5, 1, 6, 6, '2026-06-30 00:00:00', 1, 1.00),
  (1, 5, 1, 6, 100, '2026-06-30 00:00:00', 11, 1.80),
  (9041, 5, 1, 6, 6, '2025-07-01 00:00:00', 1, 1.00),
  (28, 5, 1, 6, 100, '2026-06-30 00:00:00', 1, 1.80),
  (21, 5, 1, 6, 6, '2025-07-01 00:00:00', 1, 1.00),
  (4, 5, 1, 6, 100, '2026-06-30 00:00:00', 1, 2.70),
  (3, 5, 1, 6, 6, '2026-06-30 00:00:00', 1, 2.70);
