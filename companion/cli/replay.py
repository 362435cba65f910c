"""`umpi replay`: reads a report's pictures again, and compares the verdicts."""

import io
import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from companion.cli.status import FAIR, FLAGGED
from companion.eyes.sight import Preferences
from companion.games.catalogue import GAMES, Eyes, new_play
from companion.home import Home
from companion.referee.match import Event, Facts, Task
from companion.report import Report, open_report
from vision.sheets.kit import Kit, KitError
from vision.table.photo import PhotoError, load_photo

_MAX_FRAME_MEGAPIXELS = 20


def run(args: Namespace) -> int:
    differences = 0
    with open_report(args.archive) as report, tempfile.TemporaryDirectory() as scratch:
        print(_printable(_story(report)))
        for name, then, now in _verdicts(report, Home(Path(scratch))):
            differences += then != now
            line = f"same     {name}: {now}" if then == now else f"DIFFERS  {name}: {then} -> {now}"
            print(_printable(line), flush=True)
        print(f"{differences} of {len(report.frames)} verdicts differ.")
    return FLAGGED if differences else FAIR


def _story(report: Report) -> str:
    play = new_play().after_all(Event(**event) for event in report.manifest["events"])
    if play.state.match is None:
        return f"No game, from Umpi {report.manifest['umpi']}."
    result, title = play.result, GAMES[play.state.game].title
    ending = "unfinished" if result is None else "won" if result.won else "lost"
    return (
        f"{title}, {ending} in round {play.state.match.round}, from Umpi {report.manifest['umpi']}."
    )


def _verdicts(report: Report, home: Home) -> Iterator[tuple[str, str, str]]:
    eyes = Eyes(home)
    kit_from = cache(Kit.from_json)  # the same kit must stay one object, as it was live
    for name in report.frames:
        notes = report.notes(f"{name}.json")
        task = Task(**notes["task"])
        try:
            kit = kit_from(json.dumps(notes["kit"])) if notes["kit"] else None
            photo = load_photo(io.BytesIO(report.content(f"{name}.jpg")), _MAX_FRAME_MEGAPIXELS)
        except (KitError, PhotoError) as error:
            raise ValueError(f"{name!r}: {error}") from None
        sight = eyes.look(photo.picture, task, Preferences(kit, notes["letters"]))
        then = _verdict(task, notes["trouble"], notes["facts"])
        yield f"{name}.jpg", then, _verdict(task, sight.trouble, sight.facts)


def _verdict(task: Task, trouble: str | None, facts: Facts | None) -> str:
    if trouble or facts is None:
        return f"not judged ({trouble})"
    return GAMES[task.eye].verdict(facts) if task.eye in GAMES else f"{task.job}: fine"


def _printable(line: str) -> str:
    """The archive's words must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
