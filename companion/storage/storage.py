"""Everything that the loop keeps on disk. Damage is set aside, and play goes on."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TypeVar

from companion.engine.game import Catalogue
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.storage.errors import UmpiError
from companion.storage.files import set_aside
from companion.storage.journal import DamagedJournalError, Journal, JournalError
from companion.storage.kit import DamagedKitError, load_kit, save_kit
from companion.storage.paths import Paths
from companion.storage.settings import DamagedSettingsError, Settings, load_settings, save_settings
from vision.sheets.kit import Kit

log = logging.getLogger(__name__)

T = TypeVar("T")

_MOST_UNSAVED_GAMES = 20  # kept in memory while the disk is full: a long evening


class Stored(StrEnum):
    JOURNAL = "journal"
    KIT = "kit"
    SETTINGS = "settings"


@dataclass(frozen=True)
class StorageFault:
    what: Stored
    was_damaged: bool  # then it has been set aside; otherwise it could not be read or saved


class Storage:
    """Made at start-up, then used by the disk thread alone.

    Raises NewerDataError or SettingError before it changes anything. It reports all other
    trouble through `take_faults`.
    """

    def __init__(self, paths: Paths, games: Catalogue) -> None:
        self.paths = paths
        self.games = games
        self.journal = Journal(paths.journal)
        self._faults: list[StorageFault] = []
        self._unsaved: dict[str, GameHistory] = {}
        damaged: dict[Stored, Path] = {}
        settings = self._read(Stored.SETTINGS, paths.settings, load_settings, damaged)
        # If there was a settings file, even a damaged one, the first start has been done.
        fresh = {"first_start_done": Stored.SETTINGS in damaged}
        self.settings = settings or Settings().changed(fresh)
        self.kit = self._read(Stored.KIT, paths.kit, load_kit, damaged)
        self.history = self.last_history()
        self.records = self._from_journal(self.journal.records) or {}
        for what, path in damaged.items():
            self._set_aside(what, partial(set_aside, path))
        if not paths.settings.exists():
            self.save_settings(fresh)

    def take_faults(self) -> list[StorageFault]:
        faults, self._faults = self._faults, []
        return faults

    def last_history(self) -> GameHistory:
        last = self._from_journal(lambda: load_last_history(self.journal, self.games))
        return last or GameHistory(self.games)

    def save_history(self, history: GameHistory) -> Mapping[str, Record] | None:
        """The records as they then stand, or None if it could not be saved."""
        self._unsaved[history.id] = history
        if len(self._unsaved) > _MOST_UNSAVED_GAMES:
            del self._unsaved[next(iter(self._unsaved))]

        def save() -> dict[str, Record]:
            for waiting in list(self._unsaved.values()):
                self.journal.save(waiting)
                del self._unsaved[waiting.id]
            return self.journal.records()

        return self._from_journal(save)

    def delete_game(self, game_id: str) -> Mapping[str, Record] | None:
        self._unsaved.pop(game_id, None)
        self._from_journal(lambda: self.journal.delete(game_id))
        return self._from_journal(self.journal.records)

    def save_settings(self, values: Mapping[str, object]) -> None:
        try:
            save_settings(self.paths.settings, values)
        except (OSError, UmpiError) as error:
            self._note(Stored.SETTINGS, error)

    def save_kit(self, kit: Kit) -> None:
        try:
            save_kit(self.paths.kit, kit)
        except OSError as error:
            self._note(Stored.KIT, error)

    def _read(
        self, what: Stored, path: Path, load: Callable[[Path], T], damaged: dict[Stored, Path]
    ) -> T | None:
        try:
            return load(path) if path.exists() else None
        except (DamagedSettingsError, DamagedKitError) as error:
            log.warning("%s", error)
            damaged[what] = path
        except OSError as error:
            self._note(what, error)
        return None

    def _from_journal(self, job: Callable[[], T]) -> T | None:
        """After damage the job runs again on a new journal, so the game in hand is saved whole."""
        try:
            try:
                return job()
            except DamagedJournalError as error:
                log.warning("%s", error)
                self._set_aside(Stored.JOURNAL, self.journal.set_aside)
                return job()
        except (JournalError, OSError) as error:
            self._note(Stored.JOURNAL, error)
            return None

    def _set_aside(self, what: Stored, rename: Callable[[], Path]) -> None:
        try:
            log.warning("It is kept as %s", rename())
        except OSError as error:
            self._note(what, error)
        else:
            self._faults.append(StorageFault(what, was_damaged=True))

    def _note(self, what: Stored, error: Exception) -> None:
        log.warning("The %s cannot be kept: %s", what, error)
        self._faults.append(StorageFault(what, was_damaged=False))


def load_last_history(journal: Journal, games: Catalogue) -> GameHistory | None:
    game_id = journal.last_id()
    if game_id is None:
        return None
    events = journal.events(game_id)
    try:
        return GameHistory(games, game_id).after_stored(events)
    except ValueError as error:
        raise DamagedJournalError(f"{journal.path} holds an impossible game: {error}") from None
