"""The grades that went out, and how those of today differ from them."""
