-- hint: Один читатель может брать книги автора много раз.
SELECT a.name, COUNT(*) AS readers
FROM authors AS a
JOIN books AS b ON b.author_id = a.id
JOIN loans AS l ON l.book_id = b.id
GROUP BY a.id, a.name
HAVING COUNT(*) >= 3;
