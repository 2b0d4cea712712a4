select kind, round(sum(minutes) / count(minutes), 1)
from rides join bikes on bikes.id = bike_id
group by kind
having count(minutes) > 0;
