"""`umpi bench`: the main timings on this machine, on the example photos."""

import platform
import resource
import statistics
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2

from companion.app.settling import Settling
from companion.cli.status import FAIR
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.simulator.stepped import SteppedApp
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from firmware.buttons import Button
from firmware.camera.base import preview_of
from vision.pieces.tracker import PieceTracker
from vision.sheets.learning import learn_kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets

_REPEATS = 3


def run(args: Namespace) -> int:
    print(f"{_machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}")
    print("Medians, on rendered photos of 1280 x 960:")
    for measure in (_time_sheets, _time_pieces, _time_presses):
        measure()
    print(f"{'Peak memory':<44}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.0f} MB")
    return FAIR


def _machine() -> str:
    model = Path("/proc/device-tree/model")
    return model.read_text().strip("\0") if model.exists() else platform.machine()


def _report(job: str, attempts: Iterable[Callable[[], object]]) -> None:
    seconds = []
    for attempt in attempts:
        began = time.perf_counter()
        attempt()
        seconds.append(time.perf_counter() - began)
    print(f"{job:<44}{1000 * statistics.median(seconds):8.1f} ms", flush=True)


def _time_sheets() -> None:
    stamps = example("ink-stamps")
    _report("Learning the stamps", [partial(learn_kit, stamps)] * _REPEATS)
    kit = learn_kit(stamps)
    photos = (example(f"ink-turn-{turn}") for turn in range(1, 6))
    _report("Reading three sheets afresh", (partial(read_sheets, p, kit) for p in photos))

    live, before, after = LiveSheetReader(kit), example("ink-turn-1"), example("ink-turn-1-redone")
    live.read(before)
    changes = [partial(live.read, after), partial(live.read, before)] * _REPEATS
    _report("Reading one new sheet among three, live", changes)
    _report(
        "Watching a still table, a frame", [partial(Settling().watch, preview_of(after), 0)] * 50
    )


def _time_pieces() -> None:
    learn = partial(PieceTracker, example("shape-circle"), example("shape-empty"))
    _report("Learning seven pieces", [learn] * _REPEATS)
    tracker = learn()
    moves = (example(f"shape-move-{move}") for move in range(1, 5))
    _report("Following one moved piece", (partial(tracker.follow, move) for move in moves))


def _time_presses() -> None:
    """Beside Umpi's own folder if there is one, since the card's speed is what matters."""
    folder = Paths.find().folder
    with tempfile.TemporaryDirectory(dir=folder if folder.exists() else None) as scratch:
        paths = Paths(Path(scratch))
        save_settings(paths.settings, {"first_start_done": True}, GAMES)
        with closing(SteppedApp(paths, None)) as table:
            table.press(Button.OK)
            presses = [partial(table.press, button) for button in (Button.OK, Button.UNDO)] * 10
            _report("A press, journalled and drawn", presses)
