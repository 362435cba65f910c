"""Facts and presses in, state and calls out. Pure: a game is a fold over its events."""
