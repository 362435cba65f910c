"""What live play costs, beside the textbook recipe's time for a photo of the same table."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from benchmarks import textbook
from benchmarks.evenings.camera import SceneCamera
from benchmarks.evenings.room import random_room
from benchmarks.running import Options
from companion.app.camera_watcher import FRAME_PERIOD_S
from companion.app.settling import Settling
from companion.engine.observer import ReadOptions
from companion.games.ink_it.observations import ReadSheets
from companion.games.ink_it.observer import InkItObserver
from companion.games.shape_it.observations import (
    FollowPieces,
    LearnPieces,
    SeeEmptyTable,
    ShapeItTask,
)
from companion.games.shape_it.observer import ShapeItObserver
from companion.simulator.scenes.generate import drawings, moves
from companion.simulator.scenes.generate.cutouts import random_cutouts
from samples.kits import random_kit
from samples.sheet_photos import lay_sheets
from vision.sheets.learning import LearnError, learn_kit
from vision.types import Picture

USUAL_SEEDS = 30
NEW_SHEET, MOVED_PIECE = "one new sheet among seven", "one moved piece"
WATCHING = "watching a still table, a frame"
MOST_RATIOS = {NEW_SHEET: 2, MOVED_PIECE: 2, WATCHING: 0.1}

_FULL_TABLE = 7
_LANDINGS: tuple[moves.Landing, ...] = ("apart", "beside", "onto", "beside", "onto")
_FRAMES_WATCHED = 10


class Timing(NamedTuple):
    job: str
    umpi_s: float
    textbook_s: float


def run(options: Options) -> bool:
    seeds = options.seeds(USUAL_SEEDS)
    timings: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for seed in tqdm(seeds, unit="table", leave=False):
        for job, *seconds in (*time_sheets(seed), *time_pieces(seed)):
            timings[job].append((seconds[0], seconds[1]))
    (options.out / "live.json").write_text(json.dumps({"seeds": list(seeds), "cpu_s": timings}))
    print(f"CPU time, as a multiple of the textbook's median; {options.describe(seeds)}")
    verdicts = []
    for job, most in MOST_RATIOS.items():
        umpi_s, textbook_s = np.transpose(timings[job] or [(math.nan, math.nan)])
        median_s, tail_s = np.percentile(umpi_s, [50, 95])
        yardstick_s = np.median(textbook_s)
        verdicts.append(bool(median_s <= most * yardstick_s))
        print(
            f"{job:<32} median {1000 * median_s:5.1f} ms, {median_s / yardstick_s:.2f}x "
            f"(<= {most}x{'' if verdicts[-1] else ' SHORT'}); "
            f"95th percentile {tail_s / yardstick_s:.2f}x; {len(timings[job])} timings"
        )
    return all(verdicts)


def time_sheets(seed: int) -> Iterator[Timing]:
    """From the frame to the observation. A kit that cannot be taught gives no timing."""
    rng = Random(f"live sheets {seed}")
    kit, scene = random_kit(rng), random_room(rng)
    camera, teaching = SceneCamera(scene), drawings.teaching_sheet(rng, kit)
    scene.sheets = [teaching]
    with suppress(LearnError):
        options = ReadOptions(learn_kit(camera.picture()))
        scene.sheets, pictures = [], (drawings.random_figure(rng, kit, False) for _ in range(99))
        lay_sheets(rng, scene, list(islice(filter(None, pictures), _FULL_TABLE)))
        observer, task = InkItObserver(Path()), ReadSheets(turn=1, drawing=True)
        laid = scene.sheets
        for newcomer in laid[:3]:
            scene.sheets = [sheet for sheet in laid if sheet is not newcomer]
            _, observer = observer.read(_frame(camera), task, options)
            scene.sheets = laid
            frame = _frame(camera)
            textbook_s = _cpu_s(partial(textbook.read_sheets, scene.camera.jpeg(frame)))
            yield Timing(
                NEW_SHEET, _cpu_s(partial(observer.read, frame, task, options)), textbook_s
            )
        yield Timing(WATCHING, _watching_s(camera), textbook_s)


def time_pieces(seed: int) -> Iterator[Timing]:
    """From the frame to the observation, with the tracker saved for a restart."""
    rng = Random(f"live pieces {seed}")
    scene = random_room(rng)
    camera = SceneCamera(scene)
    with TemporaryDirectory() as folder:
        observer = ShapeItObserver(Path(folder))

        def read(frame: Picture, task: ShapeItTask) -> object:
            nonlocal observer
            reading, observer = observer.read(frame, task, ReadOptions())
            observer.save()
            return reading.observation

        empty = _frame(camera)
        read(empty, SeeEmptyTable())
        follower = textbook.Follower(scene.camera.jpeg(empty))
        moves.opening_circle(rng, scene, random_cutouts(rng, scene.table)[0], rng.random() < 0.5)
        if read(_frame(camera), LearnPieces("live")):
            task = FollowPieces("live", counts_in_round=1)
            for landing in _LANDINGS:
                moved = moves.move(rng, scene, landing)
                frame = _frame(camera)
                textbook_s = _cpu_s(partial(follower.follow, scene.camera.jpeg(frame)))
                if moved is not None:
                    yield Timing(MOVED_PIECE, _cpu_s(partial(read, frame, task)), textbook_s)
            yield Timing(WATCHING, _watching_s(camera), textbook_s)


def _watching_s(camera: SceneCamera) -> float:
    """All that the camera watcher does with a preview, once the table has been read."""
    settling = Settling()
    previews = [camera.capture(full=False).preview for _ in range(_FRAMES_WATCHED)]
    settling.watch(previews[0], 0)
    settling.mark_read(0)

    def watch() -> None:
        for number, preview in enumerate(previews):
            settling.watch(preview, number * FRAME_PERIOD_S)
            settling.has_changed()

    return _cpu_s(watch) / _FRAMES_WATCHED


def _frame(camera: SceneCamera) -> Picture:
    """With noise and flicker of its own."""
    picture = camera.capture(full=True).picture
    assert picture is not None
    return picture


def _cpu_s(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began
