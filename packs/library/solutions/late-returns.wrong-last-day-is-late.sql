-- hint: Возврат в последний день срока — ещё не опоздание.
SELECT r.name, b.title, l.returned - l.due AS days_late
FROM loans AS l
JOIN readers AS r ON r.id = l.reader_id
JOIN books AS b ON b.id = l.book_id
WHERE l.returned >= l.due;
