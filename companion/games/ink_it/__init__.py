"""Ink It!: players stamp pictures of words, with fewer stamps each turn."""
