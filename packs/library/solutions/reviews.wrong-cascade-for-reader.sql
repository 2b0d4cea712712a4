-- hint: Отзывы удалённого читателя должны остаться.
CREATE TABLE reviews (
  id SERIAL PRIMARY KEY,
  book_id INTEGER NOT NULL REFERENCES books (id) ON DELETE CASCADE,
  reader_id INTEGER REFERENCES readers (id) ON DELETE CASCADE,
  stars SMALLINT NOT NULL CHECK (stars BETWEEN 1 AND 5),
  body VARCHAR(500),
  UNIQUE (book_id, reader_id)
);
