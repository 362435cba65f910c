"""Measure Umpi on rendered scenes. Exit status 1 means that a target is missed."""

import argparse
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks.running import Options, use_one_thread
from companion.games.catalogue import GAMES

# Each is a function of `Options` that prints its figures and says whether its targets are met.
SUITES = {
    "sheets": "benchmarks.sheets:run",
    "family": "benchmarks.family:run",
    "moments": "benchmarks.moments:run",
    "ink": "benchmarks.ink:run",
    "identity": "benchmarks.identity:run",
    "layouts": "benchmarks.layouts:run",
    "hardships": "benchmarks.hardships:run",
    "glyphs": "benchmarks.glyphs.suite:run",
    "speed": "benchmarks.speed:run",
    "live": "benchmarks.live:run",
    "evenings": "benchmarks.evenings.suite:run",
    "appliance": "benchmarks.appliance.suite:run",
    "damage": "benchmarks.durability.suite:run_damage",
    "kills": "benchmarks.durability.suite:run_kills",
    "page": "benchmarks.page:run",
    "heights": "benchmarks.heights:run",
}


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    add("--tuning", action="store_true", help="use the tuning seeds, not the held-out ones")
    add("--seeds", type=_count, metavar="N", help="how many kits or games")
    add("--skip", type=_count, metavar="N", default=0, help="leave out the first N seeds")
    add("--processes", type=_count, metavar="N", default=os.cpu_count() or 1)
    add("--out", type=Path, default=Options.out, metavar="DIR", help="default: %(default)s")
    add("--game", choices=GAMES, help="play only this one in `evenings`")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--taught", action="store_true", help="read only with the kit or the empty table")
    only("--untaught", action="store_true", help="read only without")
    args = parser.parse_args(words)
    if unknown := [name for name in args.suites if name not in SUITES]:
        parser.error(f"no suite called {unknown[0]}: choose from {', '.join(SUITES)}")

    options = Options(
        tuning=args.tuning,
        count=args.seeds,
        skip=args.skip,
        taught=not args.untaught,
        untaught=not args.taught,
        processes=args.processes,
        out=args.out,
        game=args.game,
    )
    options.out.mkdir(parents=True, exist_ok=True)
    use_one_thread()
    short = []
    for name in args.suites or SUITES:
        print(f"\n== {name} ==", flush=True)
        if not pkgutil.resolve_name(SUITES[name])(options):
            short.append(name)
    print(f"\nShort of a target: {', '.join(short)}" if short else "\nEvery target is met.")
    return 1 if short else 0


def _count(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError(f"{word} is not a whole number above 0")
    return int(word)


if __name__ == "__main__":
    sys.exit(main())
