DELETE FROM rides
WHERE bike_id IN (SELECT id FROM bikes WHERE retired <= DATE '2025-09-01');

DELETE FROM bikes
WHERE retired <= DATE '2025-09-01';
