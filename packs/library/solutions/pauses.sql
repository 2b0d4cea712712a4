SELECT id, taken - LAG(taken) OVER (PARTITION BY reader_id ORDER BY taken, id) AS days
FROM loans;
