"""What the players see and hear, and what the buttons do outside a game."""
