"""What students handed in: whose it is, to which task, and from when."""
