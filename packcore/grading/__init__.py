"""From homework to grades: solutions, stale results and scores."""
