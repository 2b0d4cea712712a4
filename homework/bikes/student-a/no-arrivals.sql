select name from stations
where id not in (select end_station_id from rides where end_station_id is not null);
