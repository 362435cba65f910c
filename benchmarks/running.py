"""What every suite shares: its options, and working through seeds on several cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
from tqdm import tqdm

from samples.seeds import HELD_OUT, TUNING

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    tuning: bool = False
    count: int | None = None  # of seeds; None leaves it to each suite
    skip: int = 0  # seeds to leave out first
    taught: bool = True
    untaught: bool = True
    processes: int = 1
    out: Path = Path("build/bench")
    game: str | None = None  # the only one to play in whole games

    def seeds(self, usual_count: int) -> range:
        return (TUNING if self.tuning else HELD_OUT)[self.skip :][: self.count or usual_count]

    def describe(self, seeds: range) -> str:
        return f"{'tuning' if self.tuning else 'held-out'} seeds {seeds[0]} to {seeds[-1]}"


def use_one_thread() -> None:
    """Idle threads spin, which would count as CPU time."""
    cv2.setNumThreads(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the processes started from here on


def fresh_processes(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), use_one_thread)


def over_seeds(
    work: Callable[[int], T], seeds: Sequence[int], options: Options, unit: str
) -> Iterator[T]:
    """Each seed's result in order, with a progress bar. `work` must be picklable."""
    with fresh_processes(options.processes) as pool:
        yield from tqdm(pool.map(work, seeds), total=len(seeds), unit=unit, leave=False)
