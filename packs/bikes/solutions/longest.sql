SELECT r.rider_id, r.id, r.minutes
FROM rides AS r
WHERE r.minutes = (SELECT MAX(own.minutes) FROM rides AS own WHERE own.rider_id = r.rider_id);
