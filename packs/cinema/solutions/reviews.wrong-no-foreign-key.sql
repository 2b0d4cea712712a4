-- hint: A review of a film that does not exist should be refused.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  film_id INTEGER NOT NULL,
  stars INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
  remark VARCHAR(200)
);
