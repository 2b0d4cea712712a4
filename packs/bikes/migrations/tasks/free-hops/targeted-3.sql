INSERT INTO stations (id, name, district, docks) VALUES (4, 'University Gate', 'Harbour', 30);
INSERT INTO riders (id, name, email, plan, joined, referred_by) VALUES (7, 'Elsa Berg', 'b.okafor@example.org', 'monthly', '2026-01-01', NULL);
INSERT INTO bikes (id, kind, bought, retired) VALUES
  (2, 'cargo', '2024-02-20', '2025-03-02'),
  (16, 'cargo', '2024-02-20', '2025-03-02');
INSERT INTO rides (id, rider_id, bike_id, start_station_id, end_station_id, started, minutes, fare) VALUES (2, 7, 16, 4, 4, '2025-03-01 09:30:00', 7, 1.25);
