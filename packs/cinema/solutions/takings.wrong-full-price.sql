-- hint: Not every viewer pays the full price.
SELECT f.id, f.title, COALESCE(SUM(s.price), 0) AS takings
FROM films AS f
LEFT JOIN screenings AS s ON s.film_id = f.id
LEFT JOIN tickets AS t ON t.screening_id = s.id
GROUP BY f.id, f.title;
