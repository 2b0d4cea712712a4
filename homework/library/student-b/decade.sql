SELECT title, published FROM books WHERE published BETWEEN 2000 AND 2010 ORDER BY published;
