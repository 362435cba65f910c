"""Rebuilds the two models of `vision/glyphs`: `python -m training.glyphs`."""
