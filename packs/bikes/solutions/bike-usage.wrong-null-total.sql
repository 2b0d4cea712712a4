-- hint: The sum of no values is NULL, not 0.
CREATE VIEW bike_usage AS
SELECT b.id AS bike_id, COUNT(r.id) AS rides, SUM(r.minutes) AS minutes
FROM bikes b
LEFT JOIN rides r ON r.bike_id = b.id
WHERE b.retired IS NULL
GROUP BY b.id;
