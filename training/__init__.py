"""Seeded commands that rebuild each model from the project's own scenes."""
