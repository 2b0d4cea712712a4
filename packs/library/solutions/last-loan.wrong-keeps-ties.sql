SELECT reader_id, book_id, taken
FROM (
  SELECT reader_id, book_id, taken, RANK() OVER (PARTITION BY reader_id ORDER BY taken DESC) AS place
  FROM loans
) AS numbered
WHERE place = 1;
