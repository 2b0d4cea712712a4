-- hint: A date compared with a timestamp means midnight, so most of the last day is lost.
SELECT id, started, fare
FROM rides
WHERE started BETWEEN '2025-06-01' AND '2025-06-30'
ORDER BY started;
