SELECT title, year FROM books WHERE year > 2010 ORDER BY year DESC;
