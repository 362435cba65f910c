"""The state that the loop owns, and the few things that a controller can do to it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import TypeVar

from companion.app.workers import Job, Worker
from companion.engine.events import Event, Undo
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading
from companion.engine.referee import Record
from companion.engine.words import Words, words_for
from companion.storage.storage import Storage, StorageFault
from companion.ui.controls.controller import Controller, Item
from companion.ui.sounds import Tune
from firmware.camera.base import CameraTrouble
from vision.sheets.kit import Kit
from vision.types import Picture

T = TypeVar("T")

CATCH_UP_S = 5.0  # between attempts to write what a full disk has refused


class AppState:
    """Only the loop's thread may touch it."""

    def __init__(
        self,
        storage: Storage,
        disk: Worker,
        post: Callable[[Job], None],
        clock: Callable[[], float],
        has_camera: bool,
    ) -> None:
        self.clock = clock
        self.settings = storage.settings
        self.kit = storage.kit
        self.history = storage.history
        self.records: Mapping[str, Record] = storage.records
        self.faults: list[StorageFault] = storage.take_faults()  # not yet told to the players
        self.is_saved = not storage.failures
        self.writes_pending = 0
        self.undos = 0

        self.has_camera = has_camera
        self.camera_trouble: CameraTrouble | None = None if has_camera else CameraTrouble.ABSENT
        self.preview: Picture | None = None
        self.evidence: AnyReading | None = None  # the last good reading of this game

        self.controllers: list[Controller] = []  # over the game or the start screen
        self.more_options: list[Callable[[], list[Item]]] = []
        self.pictures_item: Callable[[], Item | None] = lambda: None  # for the end screen's menu
        self.wrong_codes: tuple[float, ...] = ()  # when the last were tried on the lock
        self.tune: Tune | None = None  # to play with the next screen

        self._storage = storage
        self._disk = disk
        self._post = post
        self._written_at = clock()

    @property
    def say(self) -> Words:
        return words_for(self.settings.language)

    def open(self, controller: Controller) -> None:
        self.controllers.append(controller)

    def close(self, controller: Controller) -> None:
        if controller in self.controllers:
            self.controllers.remove(controller)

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
        checked = {key: getattr(self.settings, key) for key in values}
        self.on_disk(lambda storage: storage.save_settings(checked))

    def keep_kit(self, kit: Kit) -> None:
        self.kit = kit
        self.on_disk(lambda storage: storage.save_kit(kit))

    def delete_game(self, game_id: str) -> None:
        self.on_disk(lambda storage: storage.delete_game(game_id))
        if game_id == self.history.id:
            self.history, self.evidence = GameHistory(self.history.games), None
            self._return_to_last_game()

    def catch_up(self) -> None:
        """Now and then, tries again to write what is pending."""
        is_due = not self.writes_pending and self.clock() - self._written_at >= CATCH_UP_S
        if is_due and self._storage.is_behind:
            self.on_disk(Storage.catch_up)

    def on_disk(self, job: Callable[[Storage], T], then: Callable[[T], None] | None = None) -> None:
        """Runs `job` beside the loop, and `then` on it. The screen waits for both."""

        def work() -> None:
            try:
                outcome = job(self._storage)
                if then:
                    self._post(lambda: then(outcome))
            finally:
                storage = self._storage
                news = storage.take_faults(), storage.records, not storage.failures
                self._post(lambda: self._written(*news))

        self.writes_pending += 1
        self._disk.submit(work)

    def _written(
        self, faults: list[StorageFault], records: Mapping[str, Record], is_saved: bool
    ) -> None:
        self.writes_pending -= 1
        self.records, self.is_saved, self._written_at = records, is_saved, self.clock()
        self.faults += faults

    def _keep(self, history: GameHistory) -> None:
        if history is not self.history:
            self.history = history
            self.on_disk(lambda storage: storage.save_history(history))

    def _return_to_last_game(self) -> None:
        left = self.history

        def adopt(last: GameHistory) -> None:
            if self.history is left:
                self.history, self.evidence = last, None

        self.on_disk(Storage.last_history, adopt)
