"""Whole games, as streams of frames through the real loop, with players who press the buttons."""
