SELECT id, taken - LAG(taken) OVER (ORDER BY taken, id) FROM loans
