INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Central Station', 'Centre', 30),
  (4, 'Ferry Terminal', 'Harbour', 24);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', 'ada@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Ben Okafor', NULL, 'monthly', '2025-02-03', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Chloe Tan', 'chloe@example.org', 'casual', '2025-02-17', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Dev Patel', 'dev@example.org', 'annual', '2025-03-01', 2);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (6, 'Farid Haddad', 'farid@example.org', 'monthly', '2025-03-22', 4);
INSERT INTO bikes (id, kind, bought, retired) VALUES (3, 'electric', '2024-02-20', NULL);
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (11, 2, 3, 1, NULL, '2025-06-10 15:35:00', NULL, 1.00),
  (17, 6, 3, 1, 4, '2025-06-26 07:45:00', 34, 7.80);
