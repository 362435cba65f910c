"""Labelled scenes, drawn from a seed, that benchmarks, training and tests share. None ships."""
