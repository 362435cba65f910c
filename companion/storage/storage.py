"""Everything that the loop keeps on disk. Damage is set aside, and play goes on."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TypeVar

from companion.engine.game import Catalogue, teachings
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.storage.errors import DamagedKitError, UmpiError
from companion.storage.files import set_aside, write_whole
from companion.storage.journal import Journal
from companion.storage.journal_file import DamagedJournalError, JournalError, check_header
from companion.storage.paths import Paths
from companion.storage.rescue import Rescued, finish_rescue, rescue
from companion.storage.settings import DamagedSettingsError, Settings, load_settings, save_settings

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_UNSAVED_GAMES = 50  # kept in memory while the disk is full: a café's whole day
# A larger journal is checked beside the game, a little later, so that start-up stays quick.
QUICK_CHECK_BYTES = 1_000_000
LATE_CHECK_S = 10.0
_MOST_RESCUES = 5  # in one run: a card that keeps spoiling the file must not fill up with copies


class Stored(StrEnum):
    JOURNAL = "journal"
    KIT = "kit"
    SETTINGS = "settings"


@dataclass(frozen=True)
class StorageFault:
    what: Stored
    was_damaged: bool  # then it has been set aside; otherwise it could not be read or saved
    rescued: Rescued | None = None  # from a damaged journal
    is_restored: bool = False  # the last good copy has taken its place


class Storage:
    """Made at start-up, then used by the disk thread alone.

    Raises NewerDataError or SettingError before it changes anything. It reports all other
    trouble through `take_faults`. What it cannot write stays pending, for `catch_up`.
    """

    def __init__(self, paths: Paths, games: Catalogue) -> None:
        self.paths = paths
        self.games = games
        self.journal = Journal(paths.journal)
        self.records: Mapping[str, Record] = {}
        self.failures: dict[Stored, Exception] = {}  # why each pending thing is not written yet
        self._faults: list[StorageFault] = []
        self._pending_games: dict[str, GameHistory] = {}
        self._pending_deletions: set[str] = set()
        self._pending_settings: dict[str, object] | None = None
        self._pending_kits: dict[str, object] = {}
        self._rescues = 0
        self._late_check = threading.Timer(LATE_CHECK_S, self._check_beside_the_game)

        damaged: dict[Path, Stored] = {}
        load = partial(load_settings, games=games)
        settings = self._read(Stored.SETTINGS, paths.settings, load, damaged)
        last_good = None
        if paths.settings in damaged and paths.last_good_settings.exists():
            with suppress(UmpiError):
                settings = last_good = load(paths.last_good_settings)
        # If there was a settings file, even a damaged one, the first start has been done.
        fresh = {"first_start_done": paths.settings in damaged}
        self.settings = settings or Settings.of(games).changed(fresh)
        kits = {
            game: self._read(Stored.KIT, paths.folder / each.file_name, each.load, damaged)
            for game, each in teachings(games).items()
        }
        self.kits = {game: kit for game, kit in kits.items() if kit is not None}
        self._check_journal()
        for path, what in damaged.items():
            with self._noting_failure(what):
                is_restored = what is Stored.SETTINGS and last_good is not None
                put_in_its_place = paths.last_good_settings.read_bytes() if is_restored else None
                log.warning("It is kept as %s", set_aside(path, put_in_its_place))
                self._faults.append(StorageFault(what, was_damaged=True, is_restored=is_restored))
        if not paths.settings.exists():
            self._pending_settings = dict(fresh)
        elif paths.settings not in damaged:
            self._copy_good_settings()
        self.history = self.last_history()
        self.catch_up()

    @property
    def is_behind(self) -> bool:
        """Whether `catch_up` has something to do. Any thread may ask."""
        return bool(self.failures or self.journal.damage)

    def take_faults(self) -> list[StorageFault]:
        faults, self._faults = self._faults, []
        return faults

    def last_history(self) -> GameHistory:
        for history in reversed(self._pending_games.values()):
            if not history.is_undone:
                return history
        gone = {*self._pending_games, *self._pending_deletions}
        with self._noting_failure(Stored.JOURNAL):
            if last := self._on_journal(lambda: self.journal.last_history(self.games, gone)):
                return last
        return GameHistory(self.games)

    def save_history(self, history: GameHistory) -> None:
        self._pending_games[history.id] = history
        if len(self._pending_games) > MOST_UNSAVED_GAMES:
            del self._pending_games[next(iter(self._pending_games))]
        self.catch_up()

    def delete_game(self, game_id: str) -> None:
        self._pending_games.pop(game_id, None)
        self._pending_deletions.add(game_id)
        self.catch_up()

    def save_settings(self, values: Mapping[str, object]) -> None:
        self._pending_settings = {**(self._pending_settings or {}), **values}
        self.catch_up()

    def save_kit(self, game: str, kit: object) -> None:
        self._pending_kits[game] = kit
        self.catch_up()

    def catch_up(self) -> None:
        """Writes all that is pending, and leaves in `failures` what could not be."""
        with self._noting_failure(Stored.JOURNAL):
            self._on_journal(self._write_games)
        with self._noting_failure(Stored.SETTINGS):
            if self._pending_settings is not None:
                save_settings(self.paths.settings, self._pending_settings, self.games)
                self._pending_settings = None
                self._copy_good_settings()
        with self._noting_failure(Stored.KIT):
            for game, kit in list(self._pending_kits.items()):
                teaching = teachings(self.games)[game]
                write_whole(self.paths.folder / teaching.file_name, teaching.to_json(kit).encode())
                del self._pending_kits[game]

    def close(self) -> None:
        self._late_check.cancel()
        if self.is_behind:
            self.catch_up()
        for what, error in self.failures.items():
            log.error("Stopping with the %s not saved: %s", what, error)
        self.journal.close()

    def _write_games(self) -> None:
        for game_id in list(self._pending_deletions):
            self.journal.delete(game_id)
            for remembered in self.paths.pieces.glob(f"{game_id}.*"):  # by the game's observer
                remembered.unlink()
            self._pending_deletions.remove(game_id)
        for history in list(self._pending_games.values()):
            self.journal.save(history)
            del self._pending_games[history.id]
        self.records = self.journal.records()

    def _copy_good_settings(self) -> None:
        """On a full disk, the copy stays as it was until the next start or change."""
        copy = self.paths.last_good_settings
        with suppress(OSError):
            content = self.paths.settings.read_bytes()
            if not copy.exists() or copy.read_bytes() != content:
                write_whole(copy, content, mode=0o600)

    def _read(
        self, what: Stored, path: Path, load: Callable[[Path], T], damaged: dict[Path, Stored]
    ) -> T | None:
        try:
            return load(path)
        except FileNotFoundError:
            pass
        except (DamagedSettingsError, DamagedKitError) as error:
            log.warning("%s", error)
            damaged[path] = what
        except OSError as error:
            log.warning("The %s cannot be read: %s", what, error)
            self._faults.append(StorageFault(what, was_damaged=False))
        return None

    def _check_journal(self) -> None:
        """Leaves what it finds in `journal.damage`. Other failures show at the next use."""
        path = self.paths.journal
        with suppress(JournalError, OSError):
            if finish_rescue(path):
                self._faults.append(StorageFault(Stored.JOURNAL, was_damaged=True))
            try:
                check_header(path)
            except DamagedJournalError as damage:
                self.journal.damage = damage
                with closing(Journal(path, read_only=True)) as untouched:
                    untouched.last_id()  # refuses a newer one
                return
            if path.stat().st_size <= QUICK_CHECK_BYTES:
                self.journal.check(self.games)
            else:
                self.journal.last_id()  # refuses a newer one
                self._late_check.daemon = True
                self._late_check.start()

    def _check_beside_the_game(self) -> None:
        with closing(Journal(self.paths.journal, read_only=True)) as journal:
            with suppress(UmpiError, OSError):
                journal.check(self.games)
            if journal.damage and not self._late_check.finished.is_set():
                self.journal.damage = journal.damage

    def _on_journal(self, job: Callable[[], T]) -> T:
        """After damage the job runs on the new journal, so the game in hand is saved whole."""
        if not self.journal.damage:
            with suppress(DamagedJournalError):
                return job()
        if self._rescues >= _MOST_RESCUES:
            raise JournalError(f"{self.paths.journal} keeps being damaged. Replace the card.")
        self._late_check.cancel()  # what it finds from now on is in the file that is set aside
        self.journal.close()
        rescued = rescue(self.paths.journal, self.games)
        finish_rescue(self.paths.journal)
        log.warning(
            "%s It is set aside. Games kept: %s. Games lost: %s.",
            *(self.journal.damage, rescued.kept),
            "not known" if rescued.lost is None else rescued.lost,
        )
        self.journal.damage = None
        self._rescues += 1
        self._faults.append(StorageFault(Stored.JOURNAL, was_damaged=True, rescued=rescued))
        return job()

    @contextmanager
    def _noting_failure(self, what: Stored) -> Iterator[None]:
        try:
            yield
        except (OSError, UmpiError) as error:
            if what not in self.failures:
                log.warning("The %s cannot be kept: %s", what, error)
                self._faults.append(StorageFault(what, was_damaged=False))
            self.failures[what] = error
        else:
            self.failures.pop(what, None)
