"""The state that the loop owns, and the few things that a panel can do to it."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import TypeVar

from companion.eyes.sight import Sight
from companion.games.catalogue import new_play
from companion.journal import Record
from companion.panels.panel import Item, Panel
from companion.referee.match import Event
from companion.referee.play import UNDO, Play
from companion.screens.sounds import Tune
from companion.screens.words import Words, words_for
from companion.store import Mishap, Store, Stored
from companion.workers import Job, Worker
from firmware.camera.base import CameraTrouble
from vision.sheets.kit import Kit
from vision.types import Picture

T = TypeVar("T")


class Desk:
    """Only the loop's thread may touch it."""

    def __init__(
        self,
        store: Store,
        disk: Worker,
        post: Callable[[Job], None],
        clock: Callable[[], float],
        has_camera: bool,
    ) -> None:
        self.clock = clock
        self.settings = store.settings
        self.kit = store.kit
        self.play = store.play
        self.records: Mapping[str, Record] = store.records
        self.mishaps: list[Mishap] = store.take_mishaps()  # not yet told to the players
        self.is_saved = Mishap(Stored.JOURNAL, was_damaged=False) not in self.mishaps
        self.writes_pending = 0
        self.undos = 0

        self.has_camera = has_camera
        self.camera_trouble: CameraTrouble | None = None if has_camera else CameraTrouble.ABSENT
        self.preview: Picture | None = None
        self.evidence: Sight | None = None  # the last good reading of this game

        self.panels: list[Panel] = []  # over the game or the start screen
        self.more_options: list[Callable[[], list[Item]]] = []
        self.tune: Tune | None = None  # to play with the next screen

        self._store = store
        self._disk = disk
        self._post = post

    @property
    def say(self) -> Words:
        return words_for(self.settings.language)

    def open(self, panel: Panel) -> None:
        self.panels.append(panel)

    def close(self, panel: Panel) -> None:
        if panel in self.panels:
            self.panels.remove(panel)

    def record(self, *events: Event) -> None:
        self._keep(reduce(Play.after, events, self.play))

    def start(self, event: Event) -> None:
        self.evidence = None
        self._keep(new_play().after(event))

    def undo(self) -> None:
        self.undos += 1
        self.record(Event(UNDO))
        if self.play.is_undone:
            self._return_to_last_play()

    def change_settings(self, values: Mapping[str, object]) -> None:
        """Raises SettingError, and then changes nothing."""
        self.settings = self.settings.changed(values)
        checked = {key: getattr(self.settings, key) for key in values}
        self.on_disk(lambda store: store.save_settings(checked))

    def keep_kit(self, kit: Kit) -> None:
        self.kit = kit
        self.on_disk(lambda store: store.save_kit(kit))

    def delete_game(self, game_id: str) -> None:
        self.on_disk(lambda store: store.delete_game(game_id), self._take_records)
        if game_id == self.play.id:
            self.play, self.evidence = new_play(), None
            self._return_to_last_play()

    def on_disk(self, job: Callable[[Store], T], then: Callable[[T], None] | None = None) -> None:
        """Runs `job` beside the loop, and `then` on it. The screen waits for both."""

        def work() -> None:
            try:
                outcome = job(self._store)
                if then:
                    self._post(lambda: then(outcome))
            finally:
                mishaps = self._store.take_mishaps()
                self._post(lambda: self._written(mishaps))

        self.writes_pending += 1
        self._disk.submit(work)

    def _written(self, mishaps: list[Mishap]) -> None:
        self.writes_pending -= 1
        self.mishaps += mishaps

    def _keep(self, play: Play) -> None:
        if play is not self.play:
            self.play = play
            self.on_disk(lambda store: store.save_play(play), self._take_records)

    def _take_records(self, records: Mapping[str, Record] | None) -> None:
        self.is_saved = records is not None
        self.records = self.records if records is None else records

    def _return_to_last_play(self) -> None:
        left = self.play

        def adopt(last: Play) -> None:
            if self.play is left and self.is_saved:
                self.play, self.evidence = last, None

        self.on_disk(Store.last_play, adopt)
