"""Keeps the last game's pictures, with what was read in each, for `umpi report`."""

import json
import logging
import shutil
from dataclasses import asdict
from pathlib import Path

import cv2

from companion.app.camera_watcher import ReadRequest
from companion.engine.observer import Reading

log = logging.getLogger(__name__)

VERSION = 1
MAX_FRAMES = 300
MAX_BYTES = 200_000_000
_SPARE_DISK_BYTES = 50_000_000  # pictures must never be why the journal cannot be saved
_JPEG_QUALITY = 95


class FrameLog:
    """A folder named for the game, with NNNNN.jpg and NNNNN.json for each reading."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, request: ReadRequest, reading: Reading) -> None:
        try:
            self._keep(request, reading)
        except OSError as error:
            log.warning("A picture was not kept: %s", error)

    def forget(self, but: Path | None = None) -> None:
        for game in self._folder.glob("*"):
            if game != but:
                shutil.rmtree(game, ignore_errors=True)

    def _keep(self, request: ReadRequest, reading: Reading) -> None:
        game = self._folder / request.game_id
        self.forget(but=game)
        game.mkdir(parents=True, exist_ok=True)
        if reading.picture is None or shutil.disk_usage(game).free < _SPARE_DISK_BYTES:
            return
        number = 1 + max((int(path.stem) for path in game.glob("[0-9]*.jpg")), default=0)
        _, jpeg = cv2.imencode(".jpg", reading.picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
        kit = request.options.kit
        notes = {
            "version": VERSION,
            "task": {("eye" if k == "observer" else k): v for k, v in asdict(request.task).items()},
            "letters": request.options.letters,
            "kit": json.loads(kit.to_json()) if kit else None,
            "pressed": request.is_urgent,
            "trouble": reading.trouble,
            "facts": reading.facts,
        }
        (game / f"{number:05}.jpg").write_bytes(jpeg.tobytes())
        (game / f"{number:05}.json").write_text(json.dumps(notes), encoding="utf-8")
        _trim(game)


def _trim(game: Path) -> None:
    """Drops the oldest pictures, but last of all those that a press asked for: the set-up's."""
    sizes = {path: path.stat().st_size for path in sorted(game.glob("*.jpg"))}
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
