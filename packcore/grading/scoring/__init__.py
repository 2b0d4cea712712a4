"""From results to scores, and to the files in `out/`."""
