"""Trains the network that finds paper: `python -m training.paper`."""
