select id,
  case when minutes > 45 then 'long' when minutes >= 15 then 'medium' when minutes > 0 then 'short' else 'open' end as label
from rides;
