"""`umpi replay`: reads a report's pictures again, and compares the verdicts."""

import io
import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from companion.app.observers import Observers
from companion.cli.status import FAIR, FLAGGED
from companion.engine.events import Event, StoredEvent, convert
from companion.engine.game import game_of, teachings
from companion.engine.history import GameHistory
from companion.engine.observer import ReadOptions, Task
from companion.engine.preparation import PREPARATION_TASKS
from companion.games.catalogue import GAMES
from companion.storage.frames import FrameNotes
from companion.storage.report import Report, open_report
from vision.table.photo import PhotoError, load_photo

_MAX_FRAME_MEGAPIXELS = 20
_TASK_TYPES: dict[tuple[str, str], type[Task]] = {
    (task.OBSERVER, task.JOB): task
    for tasks in (PREPARATION_TASKS, *(game.task_types for game in GAMES.values()))
    for task in tasks
}


def run(args: Namespace) -> int:
    differences = 0
    with open_report(args.archive) as report, tempfile.TemporaryDirectory() as scratch:
        print(_printable(_story(report)))
        for name, then, now in _verdicts(report, Path(scratch)):
            differences += then != now
            line = f"same     {name}: {now}" if then == now else f"DIFFERS  {name}: {then} -> {now}"
            print(_printable(line), flush=True)
        print(f"{differences} of {len(report.frames)} verdicts differ.")
    return FLAGGED if differences else FAIR


def _story(report: Report) -> str:
    events = convert(report.manifest["events"], list[StoredEvent])
    history = GameHistory(GAMES).after_stored(events)
    if history.state.referee is None:
        return f"No game, from Umpi {report.manifest['umpi']}."
    result, title = history.result, history.game.title
    ending = "unfinished" if result is None else "won" if result.won else "lost"
    release = report.manifest["umpi"]
    return f"{title}, {ending} in round {history.state.referee.round}, from Umpi {release}."


def _verdicts(report: Report, scratch: Path) -> Iterator[tuple[str, str, str]]:
    """For each frame: its name, the verdict in the report, and today's."""
    observers = Observers(GAMES, scratch)
    # The same kit must stay one object, as it was live.
    kit_from = {game: cache(each.from_json) for game, each in teachings(GAMES).items()}
    for name in report.frames:
        notes = convert(report.notes(f"{name}.json"), FrameNotes)
        task = convert(notes.task.brief, _TASK_TYPES[notes.task.observer, notes.task.job])
        try:
            parse = kit_from.get(game_of(task, GAMES))
            kit = parse(json.dumps(notes.kit)) if notes.kit and parse else None
            photo = load_photo(io.BytesIO(report.content(f"{name}.jpg")), _MAX_FRAME_MEGAPIXELS)
        except (ValueError, PhotoError) as error:
            raise ValueError(f"{name!r}: {error}") from None
        options = ReadOptions(kit, notes.letters, notes.task.is_upload)
        reading, observers = observers.read(photo.picture, task, options)
        observers.save()
        then = _verdict(task, notes.trouble, _observation(task, notes))
        yield f"{name}.jpg", then, _verdict(task, reading.trouble, reading.observation)


def _observation(task: Task, notes: FrameNotes) -> Event | None:
    if notes.observation is None:
        return None
    stored = StoredEvent(task.ANSWER.KIND, notes.observation)
    if task.OBSERVER in GAMES:
        (stored,) = GAMES[task.OBSERVER].upgrade([stored])
    return convert(stored.data, task.ANSWER)


def _verdict(task: Task, trouble: str | None, seen: Event | None) -> str:
    if trouble or seen is None:
        return f"not judged ({trouble})"
    return GAMES[task.OBSERVER].describe(seen) if task.OBSERVER in GAMES else f"{task.JOB}: fine"


def _printable(line: str) -> str:
    """Replaces control characters, since the text comes from somebody else's archive."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
