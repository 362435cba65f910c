"""Which seeds may be looked at while improving the readers, and which only measure them."""

TUNING = range(10_000)
HELD_OUT = range(1_000_000, 1_010_000)
