-- hint: Значение по умолчанию не делает столбец обязательным.
ALTER TABLE readers RENAME COLUMN name TO full_name;

ALTER TABLE readers ADD COLUMN max_books INTEGER DEFAULT 5 CHECK (max_books > 0);

CREATE INDEX readers_city_idx ON readers (city);
