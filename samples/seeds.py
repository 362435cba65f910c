"""Which seeds may be looked at while improving the readers, and which only measure them."""

TUNING = range(10_000)
# Once its misses have been studied, a range is spent, and this moves on to the next million.
HELD_OUT = range(2_000_000, 2_010_000)
