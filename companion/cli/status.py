"""Exit statuses. Where several apply, the highest is given."""

FAIR = 0
FLAGGED = 1
UNUSABLE = 2
REFUSED = 78  # sysexits' EX_CONFIG: systemd does not restart the service after it
