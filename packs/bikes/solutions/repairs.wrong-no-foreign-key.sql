-- hint: Nothing stops a repair from naming a bike that is not there.
CREATE TABLE repairs (
  id INTEGER PRIMARY KEY,
  bike_id INTEGER NOT NULL,
  opened DATE NOT NULL,
  closed DATE,
  cost DECIMAL(7, 2) NOT NULL DEFAULT 0 CHECK (cost >= 0),
  CHECK (closed >= opened)
);
