-- hint: Two riders may have the same name.
SELECT p.name, SUM(r.fare) AS paid
FROM riders AS p
JOIN rides AS r ON r.rider_id = p.id
GROUP BY p.name
HAVING COUNT(*) >= 3;
