-- hint: After an outer join, COUNT(*) counts the row of a station with no rides.
SELECT s.name, COUNT(*) AS departures
FROM stations AS s
LEFT JOIN rides AS r ON r.start_station_id = s.id
GROUP BY s.id, s.name;
