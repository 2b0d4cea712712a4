select id, title from books where left(title, 5) = 'Город';
