"""Renders the photos, runs each measure in a process of its own, and judges the figures."""

import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.appliance.measures import (
    peak_on_a_small_board,
    play_turns,
    time_presses,
    time_start_up,
)
from benchmarks.running import Options, fresh_processes
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import cutouts, drawings, moves
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from firmware.camera.base import preview_of
from samples.sheet_photos import lay_sheets

USUAL_TURNS = 500
PEAK_MB = 140
GROWTH_MB = 5  # between the second and the last fifth of the turns
PRESS_MS = 50
START_UP_RATIO = 1.25  # with 1,000 games against one: "as quick", within this measure's noise
_CAMERA = CameraModel(size=(2304, 1296), height_mm=660, field_of_view=66)  # the largest: Module 3


def run(options: Options) -> bool:
    turns = options.count or USUAL_TURNS
    with tempfile.TemporaryDirectory() as scratch:
        photos = Path(scratch)
        for name, scene in _scenes(Random(options.seeds(1)[0])):
            frame = Renderer().render(scene)
            np.save(photos / name, frame)
            np.save(photos / f"{name}-preview", preview_of(frame))
        with fresh_processes(1) as pool:
            delays_ms = pool.submit(time_presses, photos).result()
        with fresh_processes(1) as pool:
            resident_mb, peak_mb, journal = pool.submit(play_turns, photos, turns).result()
        with fresh_processes(1) as pool:
            small_mb = pool.submit(peak_on_a_small_board, photos, turns).result()
        with fresh_processes(1) as pool:
            one_ms, thousand_ms = pool.submit(time_start_up, journal).result()
    fifth = max(1, len(resident_mb) // 5)
    # Half the turns are of each game, so a median would jump between their two sizes.
    early, late = map(statistics.fmean, (resident_mb[fifth:][:fifth], resident_mb[-fifth:]))
    median_ms, tail_ms = statistics.median(delays_ms), statistics.quantiles(delays_ms, n=20)[-1]
    rows = {
        f"Peak memory over {turns} turns: {peak_mb:.0f} MB": peak_mb <= PEAK_MB,
        f"The same, one sheet at a time as on a Zero 2 W: {small_mb:.0f} MB": small_mb <= PEAK_MB,
        f"At rest, second and last fifth: {early:.0f} and {late:.0f} MB": late - early <= GROWTH_MB,
        f"Press to bus, vision busy: median {median_ms:.0f} ms, p95 {tail_ms:.0f} ms": (
            tail_ms <= PRESS_MS
        ),
        f"Resume with 1 and 1,000 games: {one_ms:.1f} and {thousand_ms:.1f} ms": (
            thousand_ms <= START_UP_RATIO * one_ms
        ),
    }
    for row, met in rows.items():
        print(row if met else f"{row} SHORT")
    return all(rows.values())


def _scenes(rng: Random) -> Iterator[tuple[str, Scene]]:
    kit, empty = StampKit(), Scene(camera=_CAMERA)
    yield "empty", empty
    yield "stamps", replace(empty, sheets=[drawings.teaching_sheet(rng, kit)])
    for limit in range(1, 6):
        scene = empty.copy()
        lay_sheets(rng, scene, [drawings.random_drawing(rng, kit, limit) for _ in range(7)])
        yield f"sheets-{limit}", scene
    scene = empty.copy()
    moves.opening_circle(rng, scene, cutouts.random_cutouts(rng, scene.table)[0])
    for number in range(6):
        yield f"pieces-{number}", scene
        moves.move(rng, scene, "beside")
