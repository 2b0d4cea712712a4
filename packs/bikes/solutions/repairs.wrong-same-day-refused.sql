-- hint: A repair may be opened and closed on one day.
CREATE TABLE repairs (
  id INTEGER PRIMARY KEY,
  bike_id INTEGER NOT NULL REFERENCES bikes (id),
  opened DATE NOT NULL,
  closed DATE,
  cost DECIMAL(7, 2) NOT NULL DEFAULT 0 CHECK (cost >= 0),
  CHECK (closed > opened)
);
