-- hint: Проверьте самую низкую допустимую оценку.
CREATE TABLE reviews (
  id SERIAL PRIMARY KEY,
  book_id INTEGER NOT NULL REFERENCES books (id) ON DELETE CASCADE,
  reader_id INTEGER REFERENCES readers (id) ON DELETE SET NULL,
  stars SMALLINT NOT NULL CHECK (stars BETWEEN 0 AND 5),
  body VARCHAR(500),
  UNIQUE (book_id, reader_id)
);
