with t as (select *, lead(id) over (partition by reader_id order by taken, id) as next_id from loans)
select reader_id, book_id, taken from t where next_id is null;
