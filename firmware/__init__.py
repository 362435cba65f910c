"""The devices. Knows no games and no vision."""
