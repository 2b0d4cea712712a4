-- hint: Without ORDER BY, a window sums over all the days.
SELECT day, revenue, SUM(revenue) OVER () AS revenue_so_far
FROM (
  SELECT CAST(started AS DATE) AS day, SUM(fare) AS revenue
  FROM rides
  GROUP BY CAST(started AS DATE)
) AS daily
ORDER BY day;
