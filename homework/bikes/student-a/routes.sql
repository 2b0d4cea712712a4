select rides.id, a.name, b.name
from rides
left join stations a on a.id = start_station_id
left join stations b on b.id = end_station_id;
