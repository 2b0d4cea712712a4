-- hint: Look at a ride whose length is exactly on the limit.
UPDATE rides
SET fare = 0
WHERE minutes < 8 AND rider_id IN (SELECT id FROM riders WHERE plan = 'annual');
