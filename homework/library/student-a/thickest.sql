select title, pages from books order by pages desc, id fetch first 3 rows only;
