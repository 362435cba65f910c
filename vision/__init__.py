"""Pictures in, facts out. Knows no rules and no devices."""
