-- hint: A seat that is only reserved counts too.
WITH ranked AS (
  SELECT s.film_id, s.id, COUNT(t.paid) AS sold,
    RANK() OVER (PARTITION BY s.film_id ORDER BY COUNT(t.paid) DESC) AS place
  FROM screenings AS s
  JOIN tickets AS t ON t.screening_id = s.id
  GROUP BY s.film_id, s.id
)
SELECT film_id, id, sold
FROM ranked
WHERE place = 1;
