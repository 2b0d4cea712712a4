-- hint: Both ends of the range are allowed.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  film_id INTEGER NOT NULL REFERENCES films (id),
  stars INTEGER NOT NULL CHECK (stars >= 1 AND stars < 5),
  remark VARCHAR(200)
);
