"""Fits the four stamps to the ink of one flattened sheet, and judges the result."""
