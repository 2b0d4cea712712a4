-- hint: После внешнего соединения COUNT(*) считает и строку без пары.
SELECT r.id, r.name, COUNT(*) AS on_hand
FROM readers AS r
LEFT JOIN loans AS l ON l.reader_id = r.id AND l.returned IS NULL
GROUP BY r.id, r.name;
