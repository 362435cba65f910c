"""The game and the settings that the loop owns, and the few things that a controller can do."""

from collections.abc import Callable, Mapping
from functools import reduce

from companion.app.disk_queue import DiskQueue
from companion.engine.events import Event, Undo
from companion.engine.group import group_of
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading
from companion.engine.referee import Record
from companion.engine.words import Words, words_for
from companion.storage.settings import NO_LOCK
from companion.storage.storage import Storage
from companion.ui.access import House
from companion.ui.controls.controller import PageMenus, ScreenStack
from companion.ui.controls.parts import CameraStatus, OwnersLock, Speaker


class AppState:
    """Only the loop's thread may touch it."""

    def __init__(
        self,
        storage: Storage,
        disk: DiskQueue,
        camera: CameraStatus,
        page_menus: PageMenus,
        clock: Callable[[], float],
    ) -> None:
        self.settings = storage.settings
        self.kits: Mapping[str, object] = storage.kits  # by game
        self.history = storage.history
        self.evidence: AnyReading | None = None  # the last good reading of this game
        self.undos = 0

        self.clock = clock
        self.disk = disk
        self.camera = camera
        self.page_menus = page_menus
        self.screens = ScreenStack()
        self.lock = OwnersLock()
        self.speaker = Speaker()

    @property
    def say(self) -> Words:
        return words_for(self.settings.language)

    @property
    def records(self) -> Mapping[str, Record]:
        return self.disk.records

    @property
    def is_saved(self) -> bool:
        return self.disk.is_saved

    @property
    def house(self) -> House:
        is_locked = self.settings.lock_code != NO_LOCK
        return House(group_of(self.history.state.choices), is_locked, self.lock.unlocked_by)

    def record(self, *events: Event) -> None:
        self._keep(reduce(GameHistory.after, events, self.history))

    def start(self, event: Event) -> None:
        self.evidence = None
        self._keep(GameHistory(self.history.games).after(event))

    def undo(self) -> None:
        self.undos += 1
        self.record(Undo())
        if self.history.is_undone:
            self._return_to_last_game()

    def change_settings(self, values: Mapping[str, object]) -> None:
        """Raises SettingError, and then changes nothing."""
        self.settings = self.settings.changed(values)
        checked = {key: self.settings.value_of(key) for key in values}
        self.disk.run(lambda storage: storage.save_settings(checked))

    def keep_kit(self, game: str, kit: object) -> None:
        self.kits = {**self.kits, game: kit}
        self.disk.run(lambda storage: storage.save_kit(game, kit))

    def delete_game(self, game_id: str) -> None:
        self.disk.run(lambda storage: storage.delete_game(game_id))
        if game_id == self.history.id:
            self.history, self.evidence = GameHistory(self.history.games), None
            self._return_to_last_game()

    def _keep(self, history: GameHistory) -> None:
        if history is not self.history:
            self.history = history
            self.disk.run(lambda storage: storage.save_history(history))

    def _return_to_last_game(self) -> None:
        left = self.history

        def adopt(last: GameHistory) -> None:
            if self.history is left:
                self.history, self.evidence = last, None

        self.disk.run(Storage.last_history, adopt)
