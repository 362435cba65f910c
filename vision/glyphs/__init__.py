"""Tells letters and digits from pictures, in fitted shapes."""
