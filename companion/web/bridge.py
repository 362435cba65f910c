"""Joins the server's thread to the loop's, so that neither ever blocks the other."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from companion.app.loop import Loop, Shown
from companion.app.state import AppState
from companion.storage.errors import UmpiError
from companion.storage.journal_file import DamagedJournalError
from companion.storage.settings import NO_LOCK
from companion.storage.storage import Storage, Stored
from companion.ui.sounds import Tune
from companion.web.refusal import RefusalError, not_saved
from firmware.buttons import Button, Press

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Snapshot:
    shown: Shown
    screen: str  # names this screen, and none of an earlier run
    readings: int  # changes with the evidence
    tunes: int  # how many were played: a phone may be sent only the last of several screens
    last_tune: Tune


class LoopBridge:
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.listeners: list[Callable[[], None]] = []  # called on the loop's thread
        # One thread for all the page's pictures, so that a small Pi never holds several at once.
        self.picture_thread = ThreadPoolExecutor(1, "pictures")
        self._run = secrets.token_hex(4)
        self._now: Snapshot | None = None
        self._disk = asyncio.Lock()
        loop.outputs.append(self._take)

    @property
    def now(self) -> Snapshot:
        if self._now is None:
            raise RefusalError(503, "busy", "Umpi is starting. Try again.")
        return self._now

    async def ask(self, question: Callable[[AppState], T]) -> T:
        return await asyncio.wrap_future(self.loop.ask(question))

    async def press(self, button: Button, screen: str, by_hand: bool) -> bool:
        now = self.now
        if screen != now.screen:
            return False
        return await asyncio.wrap_future(self.loop.press(Press(button), now.shown.serial, by_hand))

    async def pick(self, place: int, screen: str) -> bool:
        now = self.now
        if screen != now.screen:
            return False
        return await asyncio.wrap_future(self.loop.pick(place, now.shown.serial))

    def refuse_if_locked(self) -> None:
        if self.now.shown.settings.lock_code != NO_LOCK:
            raise RefusalError(403, "locked", "The owner has locked the options.")

    async def in_picture_thread(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.picture_thread.submit(job))

    async def read(self, query: Callable[[Storage], T]) -> T:
        """The screen waits for the disk, so the page queues one job there at a time."""
        async with self._disk:
            return await self._on_disk(query)

    async def write(self, change: Callable[[AppState], None], what: Stored | None = None) -> None:
        """Returns once `what` has reached the disk. If it cannot yet, the phone is told why."""
        async with self._disk:
            await self.ask(change)
            failure = await self._on_disk(lambda s: s.failures.get(what) if what else None)
        if failure:
            raise not_saved(failure)

    async def _on_disk(self, query: Callable[[Storage], T]) -> T:
        answer: Future[T] = Future()
        answer.set_running_or_notify_cancel()

        def job(storage: Storage) -> None:
            try:
                answer.set_result(query(storage))
            except DamagedJournalError:
                refusal = RefusalError(422, "damaged-game", "This game's record is damaged.")
                answer.set_exception(refusal)
            except (UmpiError, OSError) as error:
                answer.set_exception(RefusalError(503, "journal", str(error)))

        await self.ask(lambda app: app.on_disk(job))
        return await asyncio.wrap_future(answer)

    def _take(self, shown: Shown) -> None:
        last = self._now or Snapshot(shown, "", 0, 0, ())
        self._now = Snapshot(
            shown,
            f"{self._run}-{shown.serial}",
            last.readings + (shown.evidence is not last.shown.evidence),
            last.tunes + bool(shown.tune),
            shown.tune or last.last_tune,
        )
        for listener in self.listeners:
            listener()
