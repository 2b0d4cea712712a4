-- hint: Compare a ride with the longest of its own rider, not with anyone's.
SELECT rider_id, id, minutes
FROM rides
WHERE minutes IN (SELECT MAX(minutes) FROM rides GROUP BY rider_id);
