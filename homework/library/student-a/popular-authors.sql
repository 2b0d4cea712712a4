with pairs as (select distinct author_id, reader_id from loans join books on books.id = book_id)
select name, count(*) from authors join pairs on author_id = id group by id, name having count(*) > 2;
