"""The rulebooks as pure values, one module a game. They know no camera and no buttons."""
