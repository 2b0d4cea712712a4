select id, started, fare
from rides
where date_trunc('month', started) = date '2025-06-01'
order by started, id;
