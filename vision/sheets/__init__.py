"""Reads stamped Ink It sheets."""
