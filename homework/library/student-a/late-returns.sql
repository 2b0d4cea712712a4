select name, title, returned - due
from loans, readers, books
where readers.id = reader_id and books.id = book_id and returned - due > 0;
