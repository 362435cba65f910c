"""Shape it: players move seven pieces in turn to form a figure together."""
