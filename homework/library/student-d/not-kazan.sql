SELECT id, name FROM readers EXCEPT SELECT id, name FROM readers WHERE city = 'Казань'
