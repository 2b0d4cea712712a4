alter table readers rename name to full_name;
alter table readers add max_books int;
update readers set max_books = 5;
alter table readers
  alter max_books set default 5,
  alter max_books set not null,
  add constraint positive check (max_books >= 1);
create index on readers (city);
