"""The same checks, on what a real PostgreSQL server returns."""
