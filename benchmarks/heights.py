"""The smallest stamp that each camera module can count from its recommended height.

The benchmark's kits are shrunk to each size in turn, smallest first, then taught and read at the
module's binned resolution and field of view. The paper keeps its size. Every module is given the
same kinds of blur and noise in pixels, so real lenses, and the v1's fixed focus, are not measured.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np
from tqdm import tqdm

from benchmarks.running import Options, fresh_processes
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate.drawings import random_drawing, teaching_sheet
from companion.simulator.scenes.generate.surroundings import random_light
from companion.simulator.scenes.geometry import depth_inside
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from samples.sheet_labels import SheetLabel, label_sheets
from samples.sheet_photos import lay_sheets, sheet_set
from vision.sheets.kit import Kit
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import SheetsReading

STAMP_SIZES_MM = (4, 5, 6, 8, 10, 12, 14, 17, 20)  # the circle's diameter
KITS = 20
SHEETS_PER_KIT = 7  # a full table
TEACHING_TRIES = 3  # Umpi asks for a new sheet when it refuses one
LEAST_EXACT = 0.9  # under the reader's own target of 95%, which so few sheets would miss by chance


@dataclass(frozen=True)
class Module:
    name: str
    size: tuple[int, int]  # the whole sensor, binned two by two
    field_of_view: tuple[float, float]  # degrees, from Raspberry Pi's specifications
    height_mm: int  # shows 60 x 45 cm with about a tenth to spare

    @property
    def area_mm(self) -> tuple[float, ...]:
        return tuple(2 * self.height_mm * math.tan(math.radians(a / 2)) for a in self.field_of_view)

    @property
    def px_per_mm(self) -> float:
        return self.size[0] / self.area_mm[0]

    def in_place_of(self, camera: CameraModel) -> CameraModel:
        """This module at its height, with the other camera's tilt, blur and noise."""
        across = self.field_of_view[0]
        return replace(camera, size=self.size, field_of_view=across, height_mm=self.height_mm)


MODULES = (
    Module("v1", (1296, 972), (53.5, 41.4), 660),
    Module("v2", (1640, 1232), (62.2, 48.8), 550),
    Module("v3", (2304, 1296), (66, 41), 660),
    Module("v3 Wide", (2304, 1296), (102, 67), 370),
    Module("HQ", (2028, 1520), (55, 42.6), 630),  # with the 6 mm lens
)


@dataclass(frozen=True)
class HeightTrial:
    stamp_mm: float
    exact: int
    sheets: int

    @property
    def passed(self) -> bool:
        return self.exact >= LEAST_EXACT * self.sheets


def resized(kit: StampKit, circle_mm: float) -> StampKit:
    """All four stamps, scaled together."""
    scale = circle_mm / kit.circle_mm
    return replace(
        kit,
        circle_mm=circle_mm,
        square_mm=kit.square_mm * scale,
        triangle_mm=(kit.triangle_mm[0] * scale, kit.triangle_mm[1] * scale),
        rectangle_mm=(kit.rectangle_mm[0] * scale, kit.rectangle_mm[1] * scale),
        line_mm=kit.line_mm and kit.line_mm * scale,
    )


def scenes(module: Module, stamp_mm: float, seed: int) -> tuple[list[Scene], Scene]:
    """Sheets to teach one kit from, and a full table of its drawings under a random light."""
    drawn, rng = sheet_set(seed, photos=0), Random(f"heights {seed}")
    kit = resized(drawn.kit, stamp_mm)
    empty = replace(drawn.empty, camera=module.in_place_of(drawn.empty.camera))
    teaching = [replace(empty, sheets=[teaching_sheet(rng, kit)]) for _ in range(TEACHING_TRIES)]
    table = replace(empty.copy(), light=random_light(rng, empty.camera)[0])
    lay_sheets(rng, table, [random_drawing(rng, kit) for _ in range(SHEETS_PER_KIT)])
    return teaching, table


def taught(renderer: Renderer, teaching: Sequence[Scene]) -> Kit | None:
    for scene in teaching:
        with suppress(LearnError):
            return learn_kit(renderer.render(scene))
    return None


def is_exact(label: SheetLabel, reading: SheetsReading) -> bool:
    for sheet in reading.sheets:
        x, y = np.mean(sheet.corners, axis=0).tolist()
        if depth_inside(np.array(label["corners"]), (x, y)) > 0:
            return sheet.count == len(label["impressions"])
    return False


def verdicts(module: Module, stamp_mm: float, seeds: Sequence[int]) -> Iterator[bool]:
    """Whether each inked sheet was counted exactly. A refused kit or photo counts none."""
    for seed in seeds:
        teaching, table = scenes(module, stamp_mm, seed)
        renderer = Renderer()
        kit = taught(renderer, teaching)
        reading = read_sheets(renderer.render(table), kit) if kit else SheetsReading()
        for label in label_sheets(table):
            if not {"stacked", "blank"}.intersection(label["tags"]):
                yield is_exact(label, reading)


def smallest_countable(module: Module, seeds: Sequence[int]) -> HeightTrial:
    """The first size that passes or, if none does, the whole trial of the largest."""
    hopeless_misses = (1 - LEAST_EXACT) * SHEETS_PER_KIT * len(seeds)
    for stamp_mm in STAMP_SIZES_MM:
        exact = sheets = 0
        for verdict in verdicts(module, stamp_mm, seeds):
            exact, sheets = exact + verdict, sheets + 1
            if sheets - exact > hopeless_misses and stamp_mm != STAMP_SIZES_MM[-1]:
                break
        if (trial := HeightTrial(stamp_mm, exact, sheets)).passed:
            break
    return trial


def table_row(module: Module, trial: HeightTrial) -> str:
    area = " × ".join(f"{side / 10:.0f}" for side in module.area_mm)
    stamp = f"{trial.stamp_mm} mm ({trial.stamp_mm * module.px_per_mm:.0f} px)"
    return (
        f"| {module.name} | {module.height_mm / 10:.0f} cm | {area} cm "
        f"| {stamp if trial.passed else f'none, even at {stamp}'} "
        f"| {trial.exact} of {trial.sheets} |"
    )


def run(options: Options) -> bool:
    """Met if every module counts stamps of some size."""
    seeds = options.seeds(KITS)
    with fresh_processes(options.processes) as pool:
        searches = pool.map(partial(smallest_countable, seeds=seeds), MODULES)
        found = list(tqdm(searches, total=len(MODULES), unit="module", leave=False))
    print("| Module | Lens height | Area seen | Smallest stamp | Sheets counted exactly |")
    print("|---|---:|---|---|---|")
    print(*map(table_row, MODULES, found), sep="\n")
    print(
        f"\nRendered, with a taught kit, on {options.describe(seeds)}. The smallest stamp is the "
        f"least diameter of the circle, of {', '.join(map(str, STAMP_SIZES_MM))} mm, at which "
        f"{LEAST_EXACT:.0%} of sheets are counted exactly."
    )
    return all(trial.passed for trial in found)
