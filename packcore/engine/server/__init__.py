"""Runs SQL on a real PostgreSQL server, as a role that exists only for that, in transactions that never commit."""
