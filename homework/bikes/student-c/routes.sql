SELECT id, a.name, b.name FROM rides JOIN stations a ON a.id = start_station_id LEFT JOIN stations b ON b.id = end_station_id
