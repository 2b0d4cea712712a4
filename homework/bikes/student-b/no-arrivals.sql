SELECT name FROM stations WHERE NOT EXISTS (SELECT * FROM rides WHERE end_station_id = stations.id);
