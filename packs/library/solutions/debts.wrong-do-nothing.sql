-- hint: Строки, которые уже есть в сводке, тоже нужно исправить.
INSERT INTO debts (reader_id, books)
SELECT reader_id, COUNT(*)
FROM loans
WHERE returned IS NULL
GROUP BY reader_id
ON CONFLICT (reader_id) DO NOTHING;
