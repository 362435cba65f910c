"""Run the readers over each seed's album, score them, and keep the evidence."""

import json
import statistics
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Generic, TypeAlias

import numpy as np

from benchmarks import misses
from benchmarks.answers import Answer
from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from samples.albums import Album, Truth

# Given the teaching photo and then the others, a reader answers each as it is asked for.
Reader: TypeAlias = Callable[[bytes, Sequence[bytes]], Iterator[Answer]]

_NO_CRASH = {"photos lost to a crash": Target(high=0)}


@dataclass(frozen=True)
class PhotoResult:
    reader: str
    notes: list[Note]
    seconds: float | None  # None for an album's first photo, whose time includes learning
    line: str  # the evidence, as JSON
    tile: misses.Tile | None


@dataclass(frozen=True)
class PhotoSuite(Generic[Truth]):
    name: str
    unit: str  # what one seed draws
    usual_seeds: int
    album: Callable[[int], Album[Truth]]
    readers: Mapping[str, Reader]  # taught, untaught and textbook
    score: Callable[[list[Truth], list[Answer]], list[list[Note]]]
    targets: Mapping[str, Mapping[str, Target]]  # for each of Umpi's readers

    def run(self, options: Options) -> bool:
        wanted = {"taught": options.taught, "untaught": options.untaught, "textbook": True}
        tallies: dict[str, Tally] = {reader: Tally() for reader in self.readers if wanted[reader]}
        seconds: dict[str, list[float]] = defaultdict(list)
        tiles: list[misses.Tile] = []
        seeds, lines = options.seeds(self.usual_seeds), options.out / f"{self.name}.jsonl"
        with lines.open("w") as evidence:
            for results in over_seeds(partial(self.read, [*tallies]), seeds, options, self.unit):
                for reader, tally in tallies.items():
                    tally.add(note for r in results if r.reader == reader for note in r.notes)
                for result in results:
                    seconds[result.reader] += [result.seconds] if result.seconds else []
                    print(result.line, file=evidence)
                tiles += [result.tile for result in results if result.tile][: misses.MOST_OF_A_SEED]

        targets = {reader: {**self.targets[reader], **_NO_CRASH} for reader in self.targets}
        print(f"{len(seeds)} rendered {self.unit}s, {options.describe(seeds)}")
        print(table(tallies, targets))
        for reader in tallies:
            print(f"CPU time a photo, {reader}: {Pace.of(seconds[reader], seconds['textbook'])}")
        contact_sheet = options.out / f"{self.name}-misses.jpg"
        misses.save_contact_sheet(tiles, contact_sheet)
        print(f"Each photo's result: {lines}. The misses: {contact_sheet}")
        return not any(tallies[name].short_of(targets.get(name, {})) for name in tallies)

    def read(self, readers: list[str], seed: int) -> list[PhotoResult]:
        """Only the first reader's misses are pictured."""
        album, results = self.album(seed), []
        for reader in readers:
            answers, seconds, crash = timed(self.readers[reader], album.teaching, album.photos)
            lost = len(album.photos) - len(answers)
            answers += [Answer(problem="crash")] * lost
            for index, notes in enumerate(self.score(album.truths, answers)):
                truth, answer = album.truths[index], answers[index]
                notes.append(Note("photos lost to a crash", answer.problem == "crash"))
                missed = misses.among(notes, self.targets.get(reader, {}))
                spent = seconds[index] if 0 < index < len(seconds) else None
                line = {"seed": seed, "reader": reader, "cpu_s": spent, "truth": truth}
                line |= {"answer": asdict(answer), "missed": missed, "crash": crash}
                tile = None
                if missed and reader == readers[0]:
                    tile = misses.tile(album.name, album.photos[index], truth, answer, missed)
                results.append(PhotoResult(reader, notes, spent, json.dumps(line), tile))
        return results


def timed(
    reader: Reader, teaching: bytes, photos: Sequence[bytes]
) -> tuple[list[Answer], list[float], str | None]:
    """The answers, each one's CPU seconds, and the traceback if a crash cut them short."""
    answers, seconds, start = [], [], time.process_time()
    try:
        for answer in reader(teaching, photos):
            answers.append(answer)
            seconds.append(time.process_time() - start)
            start = time.process_time()
    except Exception:  # a crash is a finding, and must not cost the rest of a long run
        return answers, seconds, traceback.format_exc()
    return answers, seconds, None


@dataclass(frozen=True)
class Pace:
    median_ms: float
    median_ratio: float  # to the textbook's median
    tail_ratio: float  # the 95th percentile, to the same

    @classmethod
    def of(cls, seconds: list[float], textbook_seconds: list[float]) -> "Pace":
        median, tail = np.percentile(seconds or [np.nan], [50, 95]).tolist()
        yardstick = statistics.median(textbook_seconds)
        return cls(1000 * median, median / yardstick, tail / yardstick)

    def __str__(self) -> str:
        ratios = f"{self.median_ratio:.1f}x the textbook's; 95th percentile {self.tail_ratio:.1f}x"
        return f"median {self.median_ms:.0f} ms, {ratios}"
