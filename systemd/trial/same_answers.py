"""Compare two files of the commands' JSON lines. Usage: same_answers.py HERE THERE"""

import json
import sys
from pathlib import Path

TOLERANCE = 1.0  # pixels or degrees. Counts, names and verdicts must be equal


def same(here: object, there: object) -> bool:
    if isinstance(here, dict) and isinstance(there, dict):
        return here.keys() == there.keys() and all(_same_field(k, here[k], there[k]) for k in here)
    if isinstance(here, list) and isinstance(there, list):
        if len(here) != len(there):
            return False
        if here and isinstance(here[0], dict):  # sheets and impressions come in no set order
            return _all_among(here, there) and _all_among(there, here)
        return all(map(same, here, there))
    if isinstance(here, float) and isinstance(there, float):
        return abs(here - there) <= TOLERANCE
    return here == there


def _all_among(items: list[object], others: list[object]) -> bool:
    return all(any(same(item, other) for other in others) for item in items)


def _same_field(name: str, here: object, there: object) -> bool:
    if name == "photo":
        return Path(str(here)).name == Path(str(there)).name
    if name == "angle" and isinstance(here, float) and isinstance(there, float):
        return abs((here - there + 180) % 360 - 180) <= TOLERANCE
    if name == "corners" and isinstance(there, list):  # clockwise, but from any corner
        return any(same(here, there[first:] + there[:first]) for first in range(4))
    return same(here, there)


def main(*files: str) -> int:
    ours, theirs = ([*map(json.loads, Path(f).read_text().splitlines())] for f in files)
    failures = 0
    for here, there in zip(ours, theirs, strict=True):
        is_ok = here["problem"] is None and same(here, there)
        print("same:" if is_ok else "DIFFERENT:", Path(here["photo"]).name)
        if not is_ok:
            print(f"  here:  {here}\n  there: {there}")
            failures += 1
    return 1 if failures or not ours else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
