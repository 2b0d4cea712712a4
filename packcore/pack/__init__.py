"""The pack format: its files, their hashes, and approval."""
