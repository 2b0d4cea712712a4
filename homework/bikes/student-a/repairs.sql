create table repairs (
  id int,
  bike_id int not null,
  opened date not null,
  closed date,
  cost numeric(7,2) default 0.00 not null,
  constraint repairs_pk primary key (id),
  constraint repairs_bike foreign key (bike_id) references bikes (id),
  constraint repairs_sane check (not cost < 0 and (closed is null or opened <= closed))
);
