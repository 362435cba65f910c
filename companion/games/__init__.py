"""Joins the parts of each game. A new game is a module here and a line in `catalogue`."""
