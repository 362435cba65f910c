"""Joins the server's thread to the loop's, so that neither ever blocks the other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from companion.app.loop import Loop
from companion.app.state import AppState
from companion.storage.errors import UmpiError
from companion.storage.journal_file import DamagedJournalError
from companion.storage.storage import Storage, Stored
from companion.ui.access import Viewer
from companion.web.refusal import RefusalError, not_saved
from companion.web.site import Site
from companion.web.snapshots import Snapshot
from firmware.buttons import Button, Press

T = TypeVar("T")


class LoopBridge:
    def __init__(self, loop: Loop, site: Site) -> None:
        self.loop = loop
        self.picture_thread = site.picture_thread
        self._snapshots = site.snapshots
        self._disk = asyncio.Lock()

    @property
    def now(self) -> Snapshot:
        return self._snapshots.now

    async def ask(self, question: Callable[[AppState], T]) -> T:
        return await asyncio.wrap_future(self.loop.ask(question))

    async def press(self, button: Button, screen: str, by_hand: bool, viewer: Viewer) -> bool:
        if (serial := self._snapshots.serial_of(screen)) is None:
            return False
        return await asyncio.wrap_future(self.loop.press(Press(button), serial, by_hand, viewer))

    async def pick(self, place: int, screen: str, viewer: Viewer) -> bool:
        if (serial := self._snapshots.serial_of(screen)) is None:
            return False
        return await asyncio.wrap_future(self.loop.pick(place, serial, viewer))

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

        await self.ask(lambda app: app.disk.run(job))
        return await asyncio.wrap_future(answer)
