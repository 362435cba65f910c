"""Doodles, silhouettes and rows of characters, to train and measure the letter recogniser."""
