SELECT id, taken - LAG(taken) OVER (ORDER BY taken, id) AS days
FROM loans;
