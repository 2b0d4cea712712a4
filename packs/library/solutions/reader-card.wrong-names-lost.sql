-- hint: Вместе с удалённым столбцом пропадают и его значения.
ALTER TABLE readers DROP COLUMN name;
ALTER TABLE readers ADD COLUMN full_name VARCHAR(80);
UPDATE readers SET full_name = '';
ALTER TABLE readers ALTER COLUMN full_name SET NOT NULL;

ALTER TABLE readers ADD COLUMN max_books INTEGER NOT NULL DEFAULT 5 CHECK (max_books > 0);

CREATE INDEX readers_city_idx ON readers (city);
