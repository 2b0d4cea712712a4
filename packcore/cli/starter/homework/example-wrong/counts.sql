SELECT a.id, name, COUNT(*) FROM authors AS a LEFT JOIN books ON author_id = a.id GROUP BY a.id, name;
