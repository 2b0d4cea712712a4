SELECT name, (SELECT COUNT(*) FROM rides WHERE start_station_id = s.id) AS departures
FROM stations AS s;
