"""How well letters are told from pictures."""
