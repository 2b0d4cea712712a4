SELECT id, CASE WHEN minutes IS NULL THEN 'open' WHEN minutes < 15 THEN 'short'
  WHEN minutes BETWEEN 15 AND 45 THEN 'medium' ELSE 'long' END AS label
FROM rides;
