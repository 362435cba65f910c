"""Kills the appliance while its buttons are pressed at random, and looks for what it had shown."""

import logging
import multiprocessing
import resource
import shutil
import signal
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from unittest import mock

import msgspec

from benchmarks.durability.damage import random_flip
from companion.app.appliance import Appliance
from companion.app.loop import Shown
from companion.engine.events import StoredEvent, encode_event
from companion.games.catalogue import GAMES
from companion.storage.errors import NewerDataError
from companion.storage.paths import Paths
from companion.storage.settings import SettingError, load_settings, save_settings
from companion.storage.storage import Storage
from firmware.buttons import Button, Press
from firmware.display.virtual import VirtualDisplay

_LIVES_A_FOLDER = 25  # each life begins with what the kill before it left
_FULL_DISK_SHARE = 0.3
_START_UP_SHARE = 0.1  # of the kills come before the first screen
_START_UP_S, _LONGEST_PRESS_S = 0.02, 0.005
_MOST_SCREENS = 30
_PATIENCE_S = 60


class FlipOutcome(StrEnum):
    HARMLESS = "harmless"
    ALL_KEPT = "noticed, and every game kept"
    LOSS_TOLD = "noticed, and the loss told"
    REFUSED = "refused as a mistyped setting"
    SETTING_CHANGED = "a setting changed, as if by hand"
    SILENT_LOSS = "a game was lost without a word"


@dataclass(frozen=True)
class Screen:
    game_id: str
    events: int
    checksum: int
    is_saved: bool


@dataclass(frozen=True)
class Kill:
    screens: list[Screen]
    broken: list[str]  # the promises
    after_a_flip: str  # what became of it with one bit flipped too: the file, and the outcome


def kill_often(seeds: Iterable[int]) -> Iterator[Kill]:
    with tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(seeds):
            paths = Paths(Path(scratch) / str(number // _LIVES_A_FOLDER))
            if not paths.folder.exists():
                paths.folder.mkdir()
                save_settings(paths.settings, {"first_start_done": True}, GAMES)
                saved: dict[str, Screen] = {}
            screens = _live_and_die(paths, seed)
            saved |= {screen.game_id: screen for screen in screens if screen.is_saved}
            broken = list(_broken_promises(paths, saved.values()))
            name, outcome = _after_a_flip(paths, saved.values(), Random(f"flip {seed}"))
            broken += [f"{name}: {outcome}"] * (outcome is FlipOutcome.SILENT_LOSS)
            yield Kill(screens, broken, f"{name}: {outcome}")


def _live_and_die(paths: Paths, seed: int) -> list[Screen]:
    rng = Random(seed)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])  # so that a life costs no imports
    reader, writer = context.Pipe(duplex=False)
    player = context.Process(target=_press_for_ever, args=(paths, seed, writer))
    player.start()
    writer.close()
    is_early, screens = rng.random() < _START_UP_SHARE, []
    try:
        for _ in range(0 if is_early else rng.randint(1, _MOST_SCREENS)):
            if not reader.poll(_PATIENCE_S):
                raise TimeoutError(f"life {seed} is stuck")
            screens.append(reader.recv())
        time.sleep(rng.uniform(0, _START_UP_S if is_early else _LONGEST_PRESS_S))
    finally:
        player.kill()
        player.join()
    with reader, suppress(EOFError):
        while True:
            screens.append(reader.recv())
    return screens


def _press_for_ever(paths: Paths, seed: int, screens: Connection) -> None:
    rng = Random(-seed)
    logging.disable()
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    mock.patch.multiple("companion.ui.controls.dialogs", COUNTDOWN_S=0, GRACE_S=0).start()
    _, unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    fills_up = rng.random() < _FULL_DISK_SHARE

    def fill_or_empty_the_disk() -> None:
        """No file can then pass this size, so some writes stop half-way."""
        room = rng.choice((0, rng.randrange(200_000), unlimited))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, unlimited))

    def tell_and_press(shown: Shown) -> None:
        events = list(map(encode_event, shown.history.events))
        screens.send(Screen(shown.history.id, len(events), _checksum(events), loop.app.is_saved))
        if fills_up and rng.random() < 0.2:
            fill_or_empty_the_disk()
        loop.press(Press(rng.choices(list(Button), (16, 5, 3, 1))[0]))

    if fills_up:
        fill_or_empty_the_disk()
    appliance = Appliance(Storage(paths, GAMES), None, VirtualDisplay(), outputs=[tell_and_press])
    loop = appliance.loop
    appliance.run()


def _broken_promises(paths: Paths, saved: Iterable[Screen]) -> Iterator[str]:
    with _copy_of(paths) as copy, closing(Storage(copy, GAMES)) as storage:
        yield from map(str, storage.take_faults())
        yield from (f"{screen} is not in the journal" for screen in _lost(storage, saved))
    yield from (f"{path.name} was set aside" for path in paths.folder.glob("*.damaged-*"))


def _after_a_flip(paths: Paths, saved: Iterable[Screen], rng: Random) -> tuple[str, FlipOutcome]:
    with _copy_of(paths) as copy:
        file = rng.choice(sorted(p for p in copy.folder.rglob("*") if p.stat().st_size))
        sound = file.read_bytes()
        file.write_bytes(random_flip(rng, sound).done_to(sound))
        try:
            storage = Storage(copy, GAMES)
        except (SettingError, NewerDataError):
            is_settings = file == copy.settings
            return file.name, FlipOutcome.REFUSED if is_settings else FlipOutcome.SILENT_LOSS
        with closing(storage):
            faults, lost = storage.take_faults(), _lost(storage, saved)
        if lost:
            is_told = any(fault.rescued and fault.rescued.lost != 0 for fault in faults)
            return file.name, FlipOutcome.LOSS_TOLD if is_told else FlipOutcome.SILENT_LOSS
        if storage.settings != load_settings(paths.settings, GAMES):
            return file.name, FlipOutcome.SETTING_CHANGED
        return file.name, FlipOutcome.ALL_KEPT if faults else FlipOutcome.HARMLESS


@contextmanager
def _copy_of(paths: Paths) -> Iterator[Paths]:
    """So that the next life is the one to recover from the kill."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Paths(Path(shutil.copytree(paths.folder, Path(scratch) / "copy")))


def _lost(storage: Storage, saved: Iterable[Screen]) -> list[Screen]:
    return [
        screen
        for screen in saved
        if _checksum(storage.journal.events(screen.game_id)[: screen.events]) != screen.checksum
    ]


def _checksum(events: list[StoredEvent]) -> int:
    return zlib.crc32(msgspec.json.encode(events))
