-- hint: Дробная часть процента теряется.
SELECT reader_id, ROUND(100.0 * COUNT(returned) / COUNT(*)) AS percent
FROM loans
GROUP BY reader_id;
