"""From what a platform hands out to `homework/`."""
