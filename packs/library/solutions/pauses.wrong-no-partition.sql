-- hint: Предыдущую выдачу нужно искать у того же читателя.
SELECT id, taken - LAG(taken) OVER (ORDER BY taken, id) AS days
FROM loans;
