"""Damages a journal in one place, starts Umpi on it, and compares what it says with the truth."""

import shutil
import tempfile
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from random import Random

import msgspec

from companion.doctor.checkup import examine, machine_at
from companion.doctor.findings import Verdict
from companion.engine.events import Chose
from companion.games.catalogue import GAMES
from companion.simulator.stepped import SteppedApp
from companion.storage.journal import Journal
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.ui.controls.next_game import NextGame
from firmware.buttons import Button

_RELEASED = Path(__file__).parents[2] / "tests/released/v1/journal.sqlite3"
_CUT_SHARE = 0.1
_FIRST_PAGE_SHARE = 0.2  # of the flips: the header and the tables' definitions lie there


class DamageOutcome(StrEnum):
    HARMLESS = "Harmless"
    ALL_KEPT = "Noticed, and every game kept"
    LOSS_TOLD = "Noticed, and the loss told"


@dataclass(frozen=True)
class Damage:
    byte: int
    bit: int | None  # None cuts the file off before that byte

    def done_to(self, sound: bytes) -> bytes:
        content = bytearray(sound)
        if self.bit is None:
            del content[self.byte :]
        else:
            content[self.byte] ^= 1 << self.bit
        return bytes(content)


class BrokenPromiseError(Exception):
    pass


def random_damage(rng: Random, sound: bytes) -> Damage:
    if rng.random() < _CUT_SHARE:
        return Damage(rng.randrange(len(sound)), None)
    return random_flip(rng, sound)


def random_flip(rng: Random, sound: bytes) -> Damage:
    """Much of a journal is unused zeros, so flips are aimed at the bytes in use."""
    end = rng.choice((100, 4096)) if rng.random() < _FIRST_PAGE_SHARE else len(sound)
    while True:
        byte = rng.randrange(min(end, len(sound)))
        if byte < 100 or any(sound[byte - 2 : byte + 3]):
            return Damage(byte, rng.randrange(8))


def converted_journal() -> bytes:
    """The released one of version 1, after today's Umpi has first written to it."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = _home(Path(scratch), _RELEASED.read_bytes())
        with closing(Storage(paths, GAMES)) as storage:
            storage.save_history(storage.history)
        return paths.journal.read_bytes()


def todays_journal(games: int = 8) -> bytes:
    """Games pressed at random, then the released ones, which hold the camera's readings."""
    rng = Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        paths = _home(Path(scratch) / "new", None)
        with closing(SteppedApp(paths, None)) as table:
            for _ in range(games):
                NextGame(table.loop.app).start()
                table.loop.step()
                for _ in range(40):
                    if table.shown.history.result is None:
                        table.press(*rng.choices((Button.OK, Button.NO), (5, 1)))
                        table.wait(4)
        old = _home(Path(scratch) / "old", _RELEASED.read_bytes())
        with closing(Journal(old.journal)) as source, closing(Journal(paths.journal)) as journal:
            ids = [game.id for game in source.games(games)]
            for place in reversed(range(len(ids))):
                history = source.last_history(GAMES, but=ids[:place])
                assert history is not None
                journal.save(history)
        return paths.journal.read_bytes()


class DamageTrial:
    def __init__(self, sound: bytes) -> None:
        self._sound = sound
        with (
            tempfile.TemporaryDirectory() as scratch,
            closing(Journal(_home(Path(scratch), sound).journal)) as journal,
        ):
            self._games = _games_in(journal)

    def run(self, damage: Damage) -> DamageOutcome:
        """Raises BrokenPromiseError, or whatever Umpi itself raises."""
        content = damage.done_to(self._sound)
        with tempfile.TemporaryDirectory() as scratch:
            paths = _home(Path(scratch), content)
            has_doctor_noticed = _doctor_faults(paths)
            with closing(Storage(paths, GAMES)) as storage:
                outcome = self._judge(storage, content)
            has_noticed = outcome in (DamageOutcome.ALL_KEPT, DamageOutcome.LOSS_TOLD)
            _expect(has_doctor_noticed == has_noticed, "the doctor and Umpi disagree")
            _plays_and_saves(paths)
        return outcome

    def _judge(self, storage: Storage, content: bytes) -> DamageOutcome:
        games, faults = _games_in(storage.journal), storage.take_faults()
        _expect(games.items() <= self._games.items(), "a game, its id or its date has changed")
        if not faults:
            _expect(len(games) == len(self._games), "a game vanished unnoticed")
            return DamageOutcome.HARMLESS
        told = faults[0].rescued
        _expect(len(faults) == 1 and told is not None, f"it says {faults}")
        assert told is not None
        lost = len(self._games) - len(games)
        _expect(told.kept == len(games) and told.lost in (lost, None), f"{lost} lost, but {told}")
        if len(content) == len(self._sound) and lost > 1:
            _expect(not _is_within_one_row(content, self._sound), "one bad row cost several games")
        aside = Path(f"{storage.paths.journal}.damaged-1")
        _expect(aside.read_bytes() == content, "the damaged file was not kept as it was")
        return DamageOutcome.LOSS_TOLD if lost else DamageOutcome.ALL_KEPT


def _is_within_one_row(content: bytes, sound: bytes) -> bool:
    """Whether the flip is amid text, and so in no page's structure."""
    byte = next(place for place, (a, b) in enumerate(zip(content, sound, strict=True)) if a != b)
    around = sound[max(0, byte - 8) : byte + 8]
    return around.isascii() and around.decode().isprintable()


def _plays_and_saves(paths: Paths) -> None:
    with closing(SteppedApp(paths, None)) as table:
        for button in (Button.OK, Button.OK, Button.UNDO, Button.UNDO):
            _expect(table.shown.view.name not in ("broken", "notice"), f"{table.shown.view}")
            table.press(button)
        table.loop.app.record(Chose({"players": 3}))
        NextGame(table.loop.app).start()
        table.loop.step()
        _expect(table.loop.app.is_saved, "it does not save")
    with closing(Storage(paths, GAMES)) as storage:
        _expect(storage.history == table.shown.history, "the new game is not there")
        _expect(not storage.take_faults(), "the journal is still damaged")


def _games_in(journal: Journal) -> dict[str, bytes]:
    return {
        game.id: msgspec.json.encode([game, journal.events(game.id)])
        for game in journal.games(1000)
    }


def _doctor_faults(paths: Paths) -> bool:
    """On a copy, so that Umpi then meets the file as it was."""
    copy = Paths(Path(shutil.copytree(paths.folder, paths.folder / "copy")))
    return any(found.verdict is Verdict.FAIL for found in examine(machine_at(copy), "journal"))


def _home(folder: Path, journal: bytes | None) -> Paths:
    paths = Paths(folder)
    folder.mkdir(exist_ok=True)
    paths.settings.write_text("first_start_done = true")
    if journal is not None:
        paths.journal.write_bytes(journal)
    return paths


def _expect(is_true: bool, otherwise: str) -> None:
    if not is_true:
        raise BrokenPromiseError(otherwise)
