"""The measures. Each runs in a fresh process, which never loads the scene generator."""

import itertools
import math
import re
import statistics
import tempfile
import time
from concurrent.futures import Future
from contextlib import closing
from functools import reduce
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.appliance.rig import Rig, running
from companion.app.allocator import return_gaps_to_the_system
from companion.engine.events import Chose, Closed, Event
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading
from companion.engine.preparation import Aim
from companion.games.catalogue import GAMES
from companion.games.ink_it.events import Revealed
from companion.simulator.stepped import SteppedApp
from companion.storage.journal import Journal
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from firmware.buttons import Button, Press

_PRESSES = 200
_START_UPS = 40


def time_presses(photos: Path) -> list[float]:
    """Milliseconds from a journalled press to its frame on the bus, while sheets are being read."""
    picture = np.load(photos / "sheets-5.npy")
    with running(photos) as rig:
        while rig.shown.view.name != "reveal":
            rig.press(Button.OK)
        delays = []
        readings: list[Future[AnyReading | None]] = []
        for button in (Button.NO, Button.UNDO) * (_PRESSES // 2):
            readings = [reading for reading in readings if not reading.done()]
            readings += [rig.loop.read_upload(picture, Aim()) for _ in range(3 - len(readings))]
            time.sleep(0.05)
            while not rig.bus.frames.empty():
                rig.bus.frames.get()
            pressed_at = time.perf_counter()
            rig.loop.press(Press(button))
            delays.append(1000 * (rig.bus.frames.get(timeout=10) - pressed_at))
    return delays


def play_turns(photos: Path, turns: int) -> tuple[list[float], float, list[Event]]:
    """Megabytes at rest after each turn, their peak in play, and the events of one Ink It game."""
    resident: list[float] = []
    events: list[Event] = []
    at_rest_mb = 0.0

    def tidy() -> None:
        """A turn may end in the middle of a reading, whose passing needs would hide any growth."""
        nonlocal at_rest_mb
        return_gaps_to_the_system()
        at_rest_mb = _megabytes("VmRSS")

    with (
        mock.patch("companion.app.appliance.return_gaps_to_the_system", tidy),
        running(photos) as rig,
    ):
        for game in itertools.cycle(GAMES):
            rig.record(Chose({"game": game, "players": 8}))
            rig.press(Button.OK)
            if game == "shape-it":
                for photo in ("empty", "pieces-0", "pieces-0"):
                    rig.lay(photo)
                    rig.press(Button.OK)
            for turn in range(1, 6):
                _play_turn(rig, f"pieces-{turn}" if game == "shape-it" else f"sheets-{6 - turn}")
                resident.append(at_rest_mb)
            events = events or list(rig.shown.history.events[:-1])
            rig.record(Closed())
            if len(resident) >= turns:
                break
    return resident, _megabytes("VmHWM"), events


def peak_on_a_small_board(photos: Path, turns: int) -> float:
    """A board with little memory reads one sheet at a time."""
    with mock.patch("vision.side_by_side._LEAST_MEMORY", math.inf):
        return play_turns(photos, turns)[1]


def _play_turn(rig: Rig, photo: str) -> None:
    referee = rig.shown.history.referee
    rig.lay_and_wait(photo)
    while (
        referee
        and (now := rig.shown.history.referee)
        and now.round == referee.round
        and not now.result
    ):
        rig.press(Button.NO if now.call else Button.OK)


def _megabytes(measure: str) -> float:
    (kilobytes,) = re.findall(rf"{measure}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024


def time_start_up(events: list[Event]) -> tuple[float, float]:
    """Milliseconds from the imported program to "Resume?", with 1 and with 1,000 stored games."""
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as thousand:
        folders = {Paths(Path(one)): 1, Paths(Path(thousand)): 1000}
        for paths, games in folders.items():
            save_settings(paths.settings, {}, GAMES)
            with closing(Journal(paths.journal)) as journal:
                for _ in range(games - 1):
                    journal.save(
                        reduce(GameHistory.after, [*events, Revealed()], GameHistory(GAMES))
                    )
                journal.save(reduce(GameHistory.after, events, GameHistory(GAMES)))
        rounds = [[_start_up_ms(paths) for paths in folders] for _ in range(_START_UPS)]
    with_one, with_thousand = map(statistics.median, zip(*rounds, strict=True))
    return with_one, with_thousand


def _start_up_ms(paths: Paths) -> float:
    began = time.perf_counter()
    with closing(SteppedApp(paths, None)) as table:
        elapsed = time.perf_counter() - began
        if table.shown.view.name != "resume":
            raise RuntimeError(f"it started on {table.shown.view.name}")
    return 1000 * elapsed
