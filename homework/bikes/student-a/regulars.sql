select name, paid
from riders
join (select rider_id, sum(fare) paid, count(*) n from rides group by rider_id) t on t.rider_id = id
where n > 2;
