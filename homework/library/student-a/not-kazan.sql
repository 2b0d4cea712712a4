select id, name from readers where coalesce(city, '') != 'Казань';
