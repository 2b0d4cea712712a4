select id, taken - lag(taken, 1) over (partition by reader_id order by taken, id) from loans;
