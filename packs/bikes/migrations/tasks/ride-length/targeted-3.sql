INSERT INTO stations (id, name, district, docks) VALUES
  (30, 'Central Station', 'Northside', 8),
  (2, 'Ferry Terminal', 'Northside', 1237);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (90, 'Elsa Berg', 'chloe@example.org', 'annual', '2025-04-18', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (90, 'classic', '2023-04-10', '2024-03-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (90, 90, 90, 30, 2, '2025-01-12 00:00:00', 14, 1.00),
  (2, 90, 90, 30, 2, '2025-01-12 00:00:00', 14, 0.01);
