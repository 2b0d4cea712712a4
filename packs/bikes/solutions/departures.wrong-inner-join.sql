-- hint: A station from which nobody has set off is lost in the join.
SELECT s.name, COUNT(r.id) AS departures
FROM stations AS s
JOIN rides AS r ON r.start_station_id = s.id
GROUP BY s.id, s.name;
