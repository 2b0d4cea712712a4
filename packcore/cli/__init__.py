"""The `packcore` commands: all that is not a build."""
