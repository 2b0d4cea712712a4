-- hint: A NULL fails every comparison, and falls through to ELSE.
SELECT
  id,
  CASE
    WHEN minutes < 15 THEN 'short'
    WHEN minutes > 45 THEN 'long'
    ELSE 'medium'
  END AS label
FROM rides;
