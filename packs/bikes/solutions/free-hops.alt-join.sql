UPDATE rides
SET fare = 0
FROM riders
WHERE riders.id = rides.rider_id AND riders.plan = 'annual' AND rides.minutes <= 8;
