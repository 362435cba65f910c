"""Measures Umpi on rendered scenes. Run with `make bench`."""
