SELECT s.name, COUNT(*) FROM stations s LEFT JOIN rides r ON r.start_station_id = s.id GROUP BY s.name;
