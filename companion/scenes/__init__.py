"""Seeded, rendered tables with exact labels. Shares no code with the reader."""
