"""Print the figures of the games played so far, by a run that is going on or was stopped."""

import argparse
from pathlib import Path

from benchmarks.evenings.suite import read_records, report

parser = argparse.ArgumentParser(prog="python -m benchmarks.evenings", description=__doc__)
parser.add_argument("lines", type=Path, metavar="FILE", help="a run's evenings.jsonl")
lines = parser.parse_args().lines
if not lines.is_file() or not (records := read_records(lines)):
    parser.error(f"{lines} holds no game")
print(f"Rendered games; seeds {records[0].seed} to {records[-1].seed}")
raise SystemExit(0 if report(records) else 1)
