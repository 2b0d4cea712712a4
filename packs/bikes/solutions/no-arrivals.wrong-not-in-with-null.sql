-- hint: NOT IN is never true when its list holds a NULL.
SELECT name
FROM stations
WHERE id NOT IN (SELECT end_station_id FROM rides);
