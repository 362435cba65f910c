"""Rebuilds what the reading of ink has learnt: its network, and its probabilities."""
