-- hint: Look at a rider whose number of rides is exactly on the limit.
SELECT p.name, SUM(r.fare) AS paid
FROM riders AS p
JOIN rides AS r ON r.rider_id = p.id
GROUP BY p.id, p.name
HAVING COUNT(*) > 3;
