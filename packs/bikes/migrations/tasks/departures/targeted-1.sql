INSERT INTO stations (id, name, district, docks) VALUES
  (1, 'Observatory Hill', 'Centre', 8),
  (7, 'Old Brewery', 'Harbour', 1);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (1, 'Ada Moreno', NULL, 'monthly', '2025-05-02', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES (3, 'electric', '2024-02-20', '2024-03-01');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES (1, 1, 3, 7, 1, '2025-06-19 08:40:00', 1, 7.78);
