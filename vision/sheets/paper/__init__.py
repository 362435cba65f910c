"""Finds the sheets of paper in a picture."""
