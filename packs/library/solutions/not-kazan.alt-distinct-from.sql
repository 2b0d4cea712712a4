SELECT id, name
FROM readers
WHERE city IS DISTINCT FROM 'Казань';
