SELECT id, name
FROM readers
WHERE city <> 'Казань' OR city IS NULL;
