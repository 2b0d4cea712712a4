select id, title from books where id not in (select book_id from loans);
