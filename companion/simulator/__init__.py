"""Rendered scenes and the two demos. `umpi run` imports none of it."""
