"""How well letters are told from pictures, and the training of the network that does it."""
