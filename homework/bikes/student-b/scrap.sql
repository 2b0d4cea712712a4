DELETE FROM bikes WHERE retired <= '2025-09-01';
DELETE FROM rides WHERE bike_id NOT IN (SELECT id FROM bikes);
