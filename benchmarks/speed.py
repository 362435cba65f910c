"""Time and memory of both taught readers, beside the textbook recipe, with nothing else running."""

import json
import re
from pathlib import Path
from typing import Any

from tqdm import tqdm

from benchmarks import layouts, sheets
from benchmarks.photo_suite import Pace, PhotoSuite, Reader, timed
from benchmarks.running import Options, fresh_processes

USUAL_SEEDS = 8
MEDIAN_RATIO, TAIL_RATIO, PEAK_MB = 3, 10, 150


def run(options: Options) -> bool:
    seeds = options.seeds(USUAL_SEEDS)
    print(f"CPU time a photo, decoding included; {options.describe(seeds)}")
    print(f"Targets: median <= {MEDIAN_RATIO}x, 95th percentile <= {TAIL_RATIO}x, <= {PEAK_MB} MB")
    verdicts = [_measure(sheets.SUITE, seeds, options), _measure(layouts.SUITE, seeds, options)]
    return all(verdicts)


def _measure(suite: PhotoSuite[Any], seeds: range, options: Options) -> bool:
    seconds: dict[str, list[float]] = {"taught": [], "textbook": []}
    peak_mb = 0.0
    for seed in tqdm(seeds, unit=suite.unit, leave=False):
        album = suite.album(seed)
        for reader in seconds:
            with fresh_processes(1) as pool:  # so that the peak is this reader's alone
                job = pool.submit(_read, suite.readers[reader], album.teaching, album.photos)
                spent, megabytes = job.result()
            seconds[reader] += spent
            peak_mb = max(peak_mb, megabytes if reader == "taught" else 0)
    evidence = {"seeds": list(seeds), "cpu_s": seconds, "peak_mb": peak_mb}
    (options.out / f"speed-{suite.name}.json").write_text(json.dumps(evidence))
    pace = Pace.of(seconds["taught"], seconds["textbook"])
    met = pace.median_ratio <= MEDIAN_RATIO and pace.tail_ratio <= TAIL_RATIO and peak_mb <= PEAK_MB
    print(f"{suite.name}: {pace}; peak {peak_mb:.0f} MB{'' if met else ' SHORT'}")
    return met


def _read(reader: Reader, teaching: bytes, photos: list[bytes]) -> tuple[list[float], float]:
    """Each photo's seconds but the first, and this process's peak megabytes."""
    _, seconds, crash = timed(reader, teaching, photos)
    if crash:
        raise RuntimeError(crash)
    # Unlike `ru_maxrss`, this peak does not start from the parent's.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds[1:], int(kilobytes) / 1024
