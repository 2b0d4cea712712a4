UPDATE rides
SET fare = 0
WHERE minutes <= 8 AND rider_id IN (SELECT id FROM riders WHERE plan = 'annual');
