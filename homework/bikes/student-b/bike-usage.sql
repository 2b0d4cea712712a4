CREATE VIEW bike_usage AS
SELECT bike_id, COUNT(*) AS rides, SUM(minutes) AS minutes
FROM rides JOIN bikes ON bikes.id = bike_id
WHERE retired IS NULL
GROUP BY bike_id;
