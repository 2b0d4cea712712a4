select district, name, dense_rank() over w from stations
window w as (partition by district order by -docks);
