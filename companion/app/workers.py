"""Threads that work beside the loop, and that can say when they are stuck."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from typing import Protocol

log = logging.getLogger(__name__)

Job = Callable[[], object]


class Worker(Protocol):
    @property
    def is_idle(self) -> bool: ...

    def submit(self, job: Job) -> None:
        """Jobs run one at a time, in order."""


class InlineWorker:
    """Runs each job at once, for a loop that is driven step by step on a virtual clock."""

    is_idle = True

    def submit(self, job: Job) -> None:
        job()


class ThreadWorker:
    """It uses a daemon thread, so that a job that hangs cannot stop the program from exiting."""

    def __init__(self, name: str, tidy: Job = lambda: None) -> None:
        """`tidy` runs after each job."""
        self._tidy = tidy
        self.busy_since: float | None = None
        self._jobs: queue.Queue[Job | None] = queue.Queue()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._jobs.unfinished_tasks

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def stop(self, timeout_s: float) -> None:
        """Finishes the jobs already submitted, if that takes no longer than `timeout_s`."""
        self._jobs.put(None)
        self._thread.join(timeout_s)

    def _run(self) -> None:
        while job := self._jobs.get():
            self.busy_since = time.monotonic()
            try:
                job()
            except Exception:
                log.exception("A job of the %s thread failed", self._thread.name)
            del job  # it may hold a whole frame
            self._tidy()
            self.busy_since = None
            self._jobs.task_done()
