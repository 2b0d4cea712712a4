select started::date, sum(fare), sum(sum(fare)) over (order by started::date)
from rides group by started::date order by 1;
