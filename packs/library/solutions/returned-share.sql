SELECT reader_id, ROUND(100.0 * COUNT(returned) / COUNT(*), 1) AS percent
FROM loans
GROUP BY reader_id;
