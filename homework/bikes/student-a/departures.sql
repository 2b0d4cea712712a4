select name, count(rides.id) from rides right join stations on stations.id = start_station_id group by name;
