-- hint: A ride that is not finished is not a short one.
UPDATE rides
SET fare = 0
WHERE COALESCE(minutes, 0) <= 8 AND rider_id IN (SELECT id FROM riders WHERE plan = 'annual');
