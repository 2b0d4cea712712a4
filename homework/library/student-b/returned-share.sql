-- в процентах
SELECT reader_id, ROUND(100 * COUNT(returned) / COUNT(*), 1) FROM loans GROUP BY reader_id;
