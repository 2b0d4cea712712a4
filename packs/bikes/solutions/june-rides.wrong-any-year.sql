-- hint: June of other years is let in too.
SELECT id, started, fare
FROM rides
WHERE EXTRACT(MONTH FROM started) = 6
ORDER BY started;
