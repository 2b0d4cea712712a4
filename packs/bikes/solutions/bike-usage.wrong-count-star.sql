-- hint: After an outer join, COUNT(*) counts the row of a bike with no rides.
CREATE VIEW bike_usage AS
SELECT b.id AS bike_id, COUNT(*) AS rides, COALESCE(SUM(r.minutes), 0) AS minutes
FROM bikes b
LEFT JOIN rides r ON r.bike_id = b.id
WHERE b.retired IS NULL
GROUP BY b.id;
