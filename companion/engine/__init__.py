"""What every game must offer, and what all games share: events, their history, and undo."""
