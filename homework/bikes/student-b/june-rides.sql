SELECT id, started, fare FROM rides WHERE month(started) = 6 ORDER BY started;
