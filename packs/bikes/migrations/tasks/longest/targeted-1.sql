INSERT INTO stations (id, name, district, docks) VALUES (4, 'University Gate', 'Centre', 16);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Chloe Tan', 'b.okafor@example.org', 'monthly', '2026-01-01', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Iris Novak', 'grace@example.org', 'monthly', '2025-03-02', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Iris Novak', 'farid@example.org', 'annual', '2025-02-03', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (5, 'Farid Haddad', 'chloe@example.org', 'annual', '2025-01-12', 4);
INSERT INTO bikes (id, kind, bought, retired) VALUES (4, 'classic', '2024-03-01', '2025-03-31');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (3, 3, 4, 4, 4, '2026-01-15 09:30:00', 4, 2.70),
  (8, 5, 4, 4, 4, '2025-06-13 09:30:00', 8, 6.75),
  (13, 5, 4, 4, 4, '2025-06-08 16:05:00', 4, 6.75);
