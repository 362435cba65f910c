"""What the four buttons do. The top panel of a stack has the screen and the presses."""
