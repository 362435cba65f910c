"""Functions that make the views that belong to no one game."""
