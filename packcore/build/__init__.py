"""The doit tasks."""
