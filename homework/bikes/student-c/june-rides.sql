SELECT id, started, fare FROM rides WHERE started BETWEEN '2025-06-01' AND '2025-07-01' ORDER BY started
