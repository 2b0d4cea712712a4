-- hint: В один день у читателя может быть несколько выдач, а нужна одна.
SELECT reader_id, book_id, taken
FROM (
  SELECT reader_id, book_id, taken, RANK() OVER (PARTITION BY reader_id ORDER BY taken DESC) AS place
  FROM loans
) AS numbered
WHERE place = 1;
