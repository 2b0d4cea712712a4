"""Materializes dml and ddl tasks, and select tasks that have a setup."""
