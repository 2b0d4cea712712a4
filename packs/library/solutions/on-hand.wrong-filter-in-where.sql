-- hint: Условие в WHERE отбрасывает строки, которые сохранило внешнее соединение.
SELECT r.id, r.name, COUNT(l.id) AS on_hand
FROM readers AS r
LEFT JOIN loans AS l ON l.reader_id = r.id
WHERE l.returned IS NULL
GROUP BY r.id, r.name;
