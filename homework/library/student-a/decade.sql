select title, published from books where published >= 2000 and published <= 2010 order by published desc, title;
