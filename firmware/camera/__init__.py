"""Cameras: one interface, in `base`, and a module for each source of pictures."""
