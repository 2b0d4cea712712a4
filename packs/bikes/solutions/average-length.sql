SELECT b.kind, ROUND(AVG(r.minutes), 1) AS average_minutes
FROM bikes AS b
JOIN rides AS r ON r.bike_id = b.id
WHERE r.minutes IS NOT NULL
GROUP BY b.kind;
