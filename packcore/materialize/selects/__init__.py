"""Materializes a select task: searches the drawn databases for those that tell answers apart."""
