CREATE TABLE genres (
  id INTEGER PRIMARY KEY,
  name VARCHAR(60) NOT NULL UNIQUE,
  parent_id INTEGER REFERENCES genres (id)
);
CREATE TABLE authors (
  id INTEGER PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  country VARCHAR(40)
);
CREATE TABLE books (
  id INTEGER PRIMARY KEY,
  title VARCHAR(120) NOT NULL,
  author_id INTEGER NOT NULL REFERENCES authors (id),
  genre_id INTEGER NOT NULL REFERENCES genres (id),
  published INTEGER CHECK (published BETWEEN 1500 AND 2100),
  pages INTEGER NOT NULL CHECK (pages > 0)
);
CREATE TABLE readers (
  id INTEGER PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  city VARCHAR(40),
  registered DATE NOT NULL
);
CREATE TABLE loans (
  id INTEGER PRIMARY KEY,
  book_id INTEGER NOT NULL REFERENCES books (id),
  reader_id INTEGER NOT NULL REFERENCES readers (id),
  taken DATE NOT NULL,
  due DATE NOT NULL,
  returned DATE,
  CHECK (due > taken),
  CHECK (returned >= taken)
);
