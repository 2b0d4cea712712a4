SELECT id, started, fare
FROM rides
WHERE EXTRACT(YEAR FROM started) = 2025 AND EXTRACT(MONTH FROM started) = 6
ORDER BY started;
