"""The page: a phone companion for the real table, and the frame of the virtual one."""
