-- hint: A film with no age limit is open to everyone.
SELECT id, title
FROM films
WHERE min_age <= 12
ORDER BY minutes, id;
