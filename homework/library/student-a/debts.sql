insert into debts as d
select r.id, count(*)
from readers r join loans l on l.reader_id = r.id and l.returned is null
group by r.id
on conflict (reader_id) do update set books = excluded.books where d.books <> excluded.books;
