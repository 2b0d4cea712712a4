CREATE TABLE films (
  id INTEGER PRIMARY KEY,
  title VARCHAR(60) NOT NULL,
  minutes INTEGER NOT NULL CHECK (minutes > 0),
  min_age INTEGER CHECK (min_age BETWEEN 6 AND 18)
);
CREATE TABLE screenings (
  id INTEGER PRIMARY KEY,
  film_id INTEGER NOT NULL REFERENCES films (id),
  starts TIMESTAMP NOT NULL,
  price DECIMAL(5, 2) NOT NULL CHECK (price BETWEEN 1 AND 50)
);
CREATE TABLE tickets (
  id INTEGER PRIMARY KEY,
  screening_id INTEGER NOT NULL REFERENCES screenings (id),
  seat INTEGER NOT NULL CHECK (seat BETWEEN 1 AND 120),
  paid DECIMAL(5, 2) CHECK (paid >= 0),
  UNIQUE (screening_id, seat)
);
