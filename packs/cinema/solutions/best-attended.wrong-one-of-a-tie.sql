-- hint: Screenings that tie for first place all count.
WITH ranked AS (
  SELECT s.film_id, s.id, COUNT(*) AS sold,
    ROW_NUMBER() OVER (PARTITION BY s.film_id ORDER BY COUNT(*) DESC, s.id) AS place
  FROM screenings AS s
  JOIN tickets AS t ON t.screening_id = s.id
  GROUP BY s.film_id, s.id
)
SELECT film_id, id, sold
FROM ranked
WHERE place = 1;
