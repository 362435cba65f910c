"""Keeps the last game's pictures, with what was read in each, for `umpi report`."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from companion.engine.game import Catalogue, game_of, teachings
from companion.engine.observer import AnyReading, ReadRequest

log = logging.getLogger(__name__)

VERSION = 3
MAX_FRAMES = 300
MAX_BYTES = 200_000_000
_SPARE_DISK_BYTES = 50_000_000  # pictures must never be why the journal cannot be saved


class StoredTask(Struct, frozen=True, rename={"observer": "eye", "is_upload": "handed_in"}):
    observer: str
    job: str
    brief: dict[str, Any]  # the task's fields
    remeter: bool
    is_upload: bool


class FrameNotes(Struct, frozen=True, rename={"observation": "facts"}):
    """The JSON file beside each picture."""

    version: int
    task: StoredTask
    letters: str
    kit: dict[str, Any] | None
    pressed: bool  # a press asked for this picture
    trouble: str | None
    observation: dict[str, Any] | None


class FrameLog:
    """A folder named for the game, with NNNNN.jpg and NNNNN.json for each reading."""

    def __init__(self, folder: Path, games: Catalogue) -> None:
        self._games = games
        self._folder = folder

    def keep(self, request: ReadRequest, reading: AnyReading) -> None:
        try:
            self._keep(request, reading)
        except OSError as error:
            log.warning("A picture was not kept: %s", error)

    def forget(self, but: str = "") -> None:
        """`but` is the id of a game."""
        for game in self._folder.glob("*"):
            if game.name != but:
                shutil.rmtree(game, ignore_errors=True)

    def _keep(self, request: ReadRequest, reading: AnyReading) -> None:
        game = self._folder / request.options.game_id
        game.mkdir(parents=True, exist_ok=True)
        if reading.frame is None or shutil.disk_usage(game).free < _SPARE_DISK_BYTES:
            return
        number = 1 + max((int(path.stem) for path in game.glob("[0-9]*.jpg")), default=0)
        task, options = request.task, request.options
        teaching = teachings(self._games).get(game_of(task, self._games))
        notes = FrameNotes(
            VERSION,
            StoredTask(
                task.OBSERVER,
                task.JOB,
                msgspec.to_builtins(task),
                task.METERS_FIRST,
                options.is_upload,
            ),
            options.letters,
            json.loads(teaching.to_json(options.kit)) if teaching and options.kit else None,
            request.options.is_urgent,
            reading.trouble,
            msgspec.to_builtins(reading.observation),
        )
        (game / f"{number:05}.jpg").write_bytes(reading.frame.pack())
        (game / f"{number:05}.json").write_bytes(msgspec.json.encode(notes))
        _trim(game)


def _trim(game: Path) -> None:
    """Drops the oldest pictures, and last of all the set-ups', which a press asked for."""
    pictures = sorted(game.parent.glob("*/*.jpg"), key=lambda path: (path.parent == game, path))
    sizes = {path: path.stat().st_size for path in pictures}
    while len(sizes) > MAX_FRAMES or sum(sizes.values()) > MAX_BYTES:
        oldest = next((path for path in sizes if not _was_pressed_for(path)), next(iter(sizes)))
        del sizes[oldest]
        oldest.unlink()
        oldest.with_suffix(".json").unlink(missing_ok=True)


def _was_pressed_for(picture: Path) -> bool:
    try:
        return bool(json.loads(picture.with_suffix(".json").read_bytes())["pressed"])
    except (OSError, ValueError):  # cut short by a power cut
        return False
