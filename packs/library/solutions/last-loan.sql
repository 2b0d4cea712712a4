SELECT reader_id, book_id, taken
FROM (
  SELECT reader_id, book_id, taken, ROW_NUMBER() OVER (PARTITION BY reader_id ORDER BY taken DESC, id DESC) AS place
  FROM loans
) AS numbered
WHERE place = 1;
