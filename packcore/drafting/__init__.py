"""Tasks and solutions drafted by a model, and believed only as far as they can be checked."""
