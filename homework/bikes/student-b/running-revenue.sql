WITH daily AS (SELECT CAST(started AS DATE) AS day, SUM(fare) AS revenue FROM rides GROUP BY 1)
SELECT day, revenue, (SELECT SUM(revenue) FROM daily e WHERE e.day <= d.day) FROM daily d ORDER BY day;
