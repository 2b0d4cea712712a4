SELECT r.id, r.name, COUNT(l.id)
FROM readers r LEFT JOIN loans l ON l.reader_id = r.id
WHERE l.returned IS NULL
GROUP BY r.id, r.name;
