SELECT title, year FROM books WHERE year > 2009 ORDER BY year DESC, title;
