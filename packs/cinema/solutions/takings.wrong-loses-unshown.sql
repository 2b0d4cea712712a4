-- hint: A film that was never shown should be listed too.
SELECT f.id, f.title, COALESCE(SUM(t.paid), 0) AS takings
FROM films AS f
JOIN screenings AS s ON s.film_id = f.id
LEFT JOIN tickets AS t ON t.screening_id = s.id
GROUP BY f.id, f.title;
