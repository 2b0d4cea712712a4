SELECT id, name
FROM readers
WHERE city <> 'Казань';
