"""The `table_state` and `db_schema` checks: what an answer does to a database, beside what the reference does."""
