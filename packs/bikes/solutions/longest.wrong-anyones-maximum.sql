SELECT rider_id, id, minutes
FROM rides
WHERE minutes IN (SELECT MAX(minutes) FROM rides GROUP BY rider_id);
