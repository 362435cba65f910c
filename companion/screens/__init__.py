"""What the players see and hear: views as data, and their drawing for the OLED."""
