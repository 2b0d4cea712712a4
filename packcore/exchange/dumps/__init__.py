"""From a database that a teacher already has to the sources of a pack."""
