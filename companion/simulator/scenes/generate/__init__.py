"""Random kits, tables, photos and games. The same seed always gives the same one."""
