"""Learns Shape it pieces and follows them. Start at `tracker`; docs/following-pieces.md has a map.

Lengths are pixels at the working size (`table.WORKING_PIXELS`), about a millimetre each.
"""
