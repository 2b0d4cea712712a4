SELECT id, started, fare
FROM rides
WHERE EXTRACT(MONTH FROM started) = 6
ORDER BY started;
