"""Compares the embedded translation with real PostgreSQL, MariaDB and SQLite."""
