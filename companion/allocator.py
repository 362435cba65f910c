"""Keeps the process small on a Pi that has about 230 MB free."""

import ctypes

# From glibc's malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_LARGE_BYTES = 2_000_000  # whole frames are larger; vision's working pictures mostly smaller


def return_frames_to_the_system() -> None:
    """Left alone, glibc keeps freed frames for later, in a separate heap for each thread.

    Call it before any thread starts. Other C libraries have no such setting and need none.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BYTES)
