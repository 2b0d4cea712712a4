SELECT r.id, s1.name, s2.name
FROM rides r
JOIN stations s1 ON s1.id = r.start_station_id
JOIN stations s2 ON s2.id = r.end_station_id;
