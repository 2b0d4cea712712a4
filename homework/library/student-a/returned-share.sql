select reader_id, round(avg(case when returned is null then 0 else 100 end), 1) from loans group by 1;
