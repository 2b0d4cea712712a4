SELECT r.name, b.title, l.returned - l.due
FROM loans l JOIN readers r ON r.id = l.reader_id JOIN books b ON b.id = l.book_id
WHERE l.returned > l.due;
