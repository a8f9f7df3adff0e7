"""Finding films by name."""
