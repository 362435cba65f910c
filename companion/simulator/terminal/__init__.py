"""The demo in a terminal: the OLED in text, keys for buttons, example photos for a table."""
