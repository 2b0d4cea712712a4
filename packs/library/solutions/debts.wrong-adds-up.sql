-- hint: Старое число нужно заменить, а не увеличить.
INSERT INTO debts (reader_id, books)
SELECT reader_id, COUNT(*)
FROM loans
WHERE returned IS NULL
GROUP BY reader_id
ON CONFLICT (reader_id) DO UPDATE SET books = debts.books + excluded.books;
