-- hint: Проверьте, в каком месте названия должно стоять слово.
SELECT id, title
FROM books
WHERE title LIKE '%Город%';
