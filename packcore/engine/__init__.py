"""Runs SQL: translation, the sandbox, plain and batched runs. Returns raw rows."""
