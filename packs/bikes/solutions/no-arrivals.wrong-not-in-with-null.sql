SELECT name
FROM stations
WHERE id NOT IN (SELECT end_station_id FROM rides);
