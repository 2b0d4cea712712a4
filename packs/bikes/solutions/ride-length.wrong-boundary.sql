-- hint: Look at a ride whose length is exactly on a limit.
SELECT
  id,
  CASE
    WHEN minutes IS NULL THEN 'open'
    WHEN minutes <= 15 THEN 'short'
    WHEN minutes > 45 THEN 'long'
    ELSE 'medium'
  END AS label
FROM rides;
