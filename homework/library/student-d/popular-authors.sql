SELECT a.name, COUNT(DISTINCT reader_id)
FROM authors a JOIN books b ON b.author_id = a.id JOIN loans l ON l.book_id = b.id
GROUP BY a.name HAVING COUNT(DISTINCT reader_id) >= 3
