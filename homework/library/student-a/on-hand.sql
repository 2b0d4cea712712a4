select id, name, (select count(*) from loans where reader_id = r.id and returned is null) from readers r;
