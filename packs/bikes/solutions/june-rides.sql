SELECT id, started, fare
FROM rides
WHERE started >= '2025-06-01' AND started < '2025-07-01'
ORDER BY started;
