"""Draws a view as the OLED's 128 x 64 pixels."""
