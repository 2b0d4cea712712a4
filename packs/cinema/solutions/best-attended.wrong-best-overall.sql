-- hint: Each film has its own best screening.
WITH ranked AS (
  SELECT s.film_id, s.id, COUNT(*) AS sold,
    RANK() OVER (ORDER BY COUNT(*) DESC) AS place
  FROM screenings AS s
  JOIN tickets AS t ON t.screening_id = s.id
  GROUP BY s.film_id, s.id
)
SELECT film_id, id, sold
FROM ranked
WHERE place = 1;
