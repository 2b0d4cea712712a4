SELECT rider_id, id, minutes
FROM (SELECT *, RANK() OVER (PARTITION BY rider_id ORDER BY minutes DESC) AS place FROM rides WHERE minutes IS NOT NULL) t
WHERE place = 1;
