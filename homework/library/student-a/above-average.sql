select id, title from (select *, avg(pages) over (partition by genre_id) as usual from books) b where pages > usual;
