-- hint: A viewer who has just reached the age limit is let in.
SELECT id, title
FROM films
WHERE min_age < 12 OR min_age IS NULL
ORDER BY minutes, id;
