-- hint: Bikes that were retired later should stay.
DELETE FROM rides
WHERE bike_id IN (SELECT id FROM bikes WHERE retired IS NOT NULL);

DELETE FROM bikes
WHERE retired IS NOT NULL;
