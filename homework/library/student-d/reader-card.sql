ALTER TABLE readers RENAME COLUMN name TO full_name;
ALTER TABLE readers ADD COLUMN max_books INTEGER NOT NULL CHECK (max_books > 0);
CREATE INDEX idx_city ON readers (city);
