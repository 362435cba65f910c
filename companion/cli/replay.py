"""`umpi replay`: reads a report's pictures again, and compares the verdicts."""

import io
import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from companion.cli.status import FAIR, FLAGGED
from companion.engine.observer import ReadOptions
from companion.engine.referee import Event, Facts, Task
from companion.games.catalogue import GAMES, Observers, new_history
from companion.storage.paths import Paths
from companion.storage.report import Report, open_report
from vision.sheets.kit import Kit, KitError
from vision.table.photo import PhotoError, load_photo

_MAX_FRAME_MEGAPIXELS = 20


def run(args: Namespace) -> int:
    differences = 0
    with open_report(args.archive) as report, tempfile.TemporaryDirectory() as scratch:
        print(_printable(_story(report)))
        for name, then, now in _verdicts(report, Paths(Path(scratch))):
            differences += then != now
            line = f"same     {name}: {now}" if then == now else f"DIFFERS  {name}: {then} -> {now}"
            print(_printable(line), flush=True)
        print(f"{differences} of {len(report.frames)} verdicts differ.")
    return FLAGGED if differences else FAIR


def _story(report: Report) -> str:
    history = new_history().after_all(Event(**event) for event in report.manifest["events"])
    if history.state.referee is None:
        return f"No game, from Umpi {report.manifest['umpi']}."
    result, title = history.result, GAMES[history.state.game].title
    ending = "unfinished" if result is None else "won" if result.won else "lost"
    release = report.manifest["umpi"]
    return f"{title}, {ending} in round {history.state.referee.round}, from Umpi {release}."


def _verdicts(report: Report, paths: Paths) -> Iterator[tuple[str, str, str]]:
    observers = Observers(paths)
    kit_from = cache(Kit.from_json)  # the same kit must stay one object, as it was live
    for name in report.frames:
        notes = report.notes(f"{name}.json")
        task = Task(notes["task"].pop("eye"), **notes["task"])
        try:
            kit = kit_from(json.dumps(notes["kit"])) if notes["kit"] else None
            photo = load_photo(io.BytesIO(report.content(f"{name}.jpg")), _MAX_FRAME_MEGAPIXELS)
        except (KitError, PhotoError) as error:
            raise ValueError(f"{name!r}: {error}") from None
        reading = observers.look(photo.picture, task, ReadOptions(kit, notes["letters"]))
        then = _verdict(task, notes["trouble"], notes["facts"])
        yield f"{name}.jpg", then, _verdict(task, reading.trouble, reading.facts)


def _verdict(task: Task, trouble: str | None, facts: Facts | None) -> str:
    if trouble or facts is None:
        return f"not judged ({trouble})"
    return GAMES[task.observer].verdict(facts) if task.observer in GAMES else f"{task.job}: fine"


def _printable(line: str) -> str:
    """The archive's words must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
