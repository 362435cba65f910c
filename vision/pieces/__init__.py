"""Learns Shape it pieces and follows them."""
