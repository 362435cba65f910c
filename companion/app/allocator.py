"""Keeps the process small on a Pi that has about 230 MB free."""

import ctypes
from functools import cache

# From glibc's malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_LARGE_BYTES = 2_000_000  # whole frames are larger; vision's working pictures mostly smaller
_PR_SET_THP_DISABLE = 41  # from Linux's prctl.h


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def return_frames_to_the_system() -> None:
    """Makes glibc unmap a freed frame at once. By default it keeps it, in a heap per thread.

    Call it before any thread starts. Other C libraries have no such setting and need none.
    """
    if mallopt := getattr(_c_library(), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BYTES)
    # numpy asks for huge pages, with which the kernel fills the heap's returned gaps again.
    if prctl := getattr(_c_library(), "prctl", None):
        prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def return_gaps_to_the_system() -> None:
    """A reading leaves the heap full of holes, which glibc gives back only when asked."""
    if malloc_trim := getattr(_c_library(), "malloc_trim", None):
        malloc_trim(0)
