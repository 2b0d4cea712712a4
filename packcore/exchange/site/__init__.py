"""The teacher's report on the class, as static pages."""
