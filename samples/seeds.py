"""Which seeds may be looked at while improving the readers, and which only measure them."""

TUNING = range(10_000)
HELD_OUT = range(2_000_000, 2_010_000)
