create view bike_usage (bike_id, rides, minutes) as
select id,
       (select count(*) from rides where bike_id = b.id),
       (select coalesce(sum(minutes), 0) from rides where bike_id = b.id)
from bikes b
where retired is null;
