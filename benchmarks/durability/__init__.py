"""What the journal survives: flipped bits, cuts, kills and a full disk."""
