"""Which checks an answer must meet, which of their results are stale, and making those anew."""
