SELECT name
FROM stations AS s
WHERE NOT EXISTS (SELECT 1 FROM rides AS r WHERE r.end_station_id = s.id);
