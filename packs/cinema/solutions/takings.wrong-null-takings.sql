-- hint: A sum of nothing is NULL, not 0.
SELECT f.id, f.title, SUM(t.paid) AS takings
FROM films AS f
LEFT JOIN screenings AS s ON s.film_id = f.id
LEFT JOIN tickets AS t ON t.screening_id = s.id
GROUP BY f.id, f.title;
