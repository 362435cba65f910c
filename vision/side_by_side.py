"""Spreads one picture's sheets over the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 3  # a Pi's fourth core serves the camera and the buttons
_LEAST_MEMORY = 600_000_000  # each further thread takes about 12 MB, which a Zero 2 W lacks


def side_by_side(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Give it work that is mostly OpenCV's: Python itself runs on one core at a time."""
    threads = min(_MOST_THREADS, _cores()) if has_memory_to_spare() else 1
    return list((_pool(threads).map if min(threads, len(items)) > 1 else map)(work, items))


def has_memory_to_spare() -> bool:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") > _LEAST_MEMORY


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "sheets")
