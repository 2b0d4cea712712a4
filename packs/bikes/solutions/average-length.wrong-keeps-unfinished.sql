-- hint: A ride that is not finished has no length, and does not belong in this report.
SELECT b.kind, ROUND(AVG(r.minutes), 1) AS average_minutes
FROM bikes AS b
JOIN rides AS r ON r.bike_id = b.id
GROUP BY b.kind;
