INSERT INTO stations (id, name, district, docks) VALUES
  (0, 'Central Station', 'Harbour', 5),
  (-1, 'Parkway Mall', 'Northside', 4),
  (3, 'Ferry Terminal', 'Harbour', 5),
  (8, 'Riverside Park', 'Northside', 3),
  (1, 'University Gate', 'Harbour', 5);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (4, 'Hugo Lima', 'b.okafor@example.org', 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (0, 'Dev Patel', 'grace@example.org', 'annual', '2025-03-02', 4);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (-1, 'Hugo Lima', NULL, 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (2, 'Elsa Berg', NULL, 'annual', '2025-01-12', NULL);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (3, 'Elsa Berg', NULL, 'annual', '2025-04-01', 0);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Hugo Lima', NULL, 'annual', '2025-04-01', 0);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9041, 'Ada Moreno', 'farid@example.org', 'annual', '2025-04-01', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (9, 'Farid Haddad', 'dev@example.org', 'annual', '2026-01-01', 0);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (0, 'classic', '2025-02-28', '2026-01-01'),
  (3, 'cargo', '2024-02-20', '2024-03-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES
  (2, -1, 0, 8, 0, '2025-06-19 08:40:00', 5, 1.00),
  (4, 2, 3, 0, 1, '2025-03-03 00:00:00', 4, 1.00);
