-- hint: A ride that is not finished has no end station, and is lost in the join.
SELECT r.id, origin.name AS origin, destination.name AS destination
FROM rides AS r
JOIN stations AS origin ON origin.id = r.start_station_id
JOIN stations AS destination ON destination.id = r.end_station_id;
