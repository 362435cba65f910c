"""Runs the loop's writes beside it, and tells the loop how they went."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from companion.app.workers import Job, Worker
from companion.engine.referee import Record
from companion.storage.storage import Storage, StorageFault

T = TypeVar("T")

CATCH_UP_S = 5.0  # between attempts to write what a full disk has refused


class DiskQueue:
    """Only the loop's thread may touch it."""

    def __init__(
        self,
        storage: Storage,
        worker: Worker,
        post: Callable[[Job], None],
        clock: Callable[[], float],
    ) -> None:
        self.records: Mapping[str, Record] = storage.records
        self.faults: list[StorageFault] = storage.take_faults()  # not yet told to the players
        self.is_saved = not storage.failures
        self.writes_pending = 0
        self._storage = storage
        self._worker = worker
        self._post = post
        self._clock = clock
        self._written_at = clock()

    def run(self, job: Callable[[Storage], T], then: Callable[[T], None] | None = None) -> None:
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
        self._worker.submit(work)

    def catch_up(self) -> None:
        """Now and then, tries again to write what is pending."""
        is_due = not self.writes_pending and self._clock() - self._written_at >= CATCH_UP_S
        if is_due and self._storage.is_behind:
            self.run(Storage.catch_up)

    def _written(
        self, faults: list[StorageFault], records: Mapping[str, Record], is_saved: bool
    ) -> None:
        self.writes_pending -= 1
        self.records, self.is_saved, self._written_at = records, is_saved, self._clock()
        self.faults += faults
