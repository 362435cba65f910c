"""Examples for the network that reads silhouettes. No held-out way of writing is among them."""

from collections.abc import Callable, Iterator
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.figures.kits import FormKit
from companion.simulator.scenes.figures.skeletons import skeletons
from samples.figures import silhouettes
from samples.figures.imagined import chunky_pieces
from samples.figures.limbs import limbed
from samples.figures.packing import LEGIBLE, jumble, pack
from training.glyphs.fitting import Example
from training.glyphs.lattice import tiled
from training.glyphs.typefaces import pictogram, printed_character
from vision.glyphs.features import measure_silhouette
from vision.glyphs.network import CHARACTERS, PICTURE
from vision.masks import area_of, grown
from vision.types import Mask, Points

KITS = 150
LEGIBLE_TILED = 0.52  # the least `likeness`, judged on contact sheets
OFF_UPRIGHT_DEGREES = 9
BACK_TO_FRONT = 0.2
STRETCH, SLIP = 0.05, 0.007  # the second is of the figure's length

Figure = tuple[list[Points], int]  # polygons, and an index into `CHARACTERS`


def examples(seed: int) -> Iterator[Example]:
    """Characters and pictures are made in the same ways, so that the way tells nothing."""
    rng = Random(f"silhouettes {seed}")
    maker = _Maker(rng)
    # How often each is made, and how often it is then shown: packing is slow.
    plan: dict[Callable[[], Figure | None], tuple[float, int]] = {
        maker.tiled_character: (50, 3),
        maker.tiled_picture: (27, 2),
        maker.packed_character: (14, 10),
        maker.packed_picture: (6, 4),
        maker.jumble: (5, 2),
        maker.limbed: (90, 1),
    }
    while True:
        (make,) = rng.choices(list(plan), [share for share, _ in plan.values()])
        if figure := make():
            polygons, label = figure
            for _ in range(plan[make][1]):
                yield *measure_silhouette([[p] for p in _as_laid(polygons, rng)]), label


class _Maker:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._kits = [chunky_pieces(rng) for _ in range(KITS)]
        self._ways = [way for way in skeletons() if not way.held_out]

    def tiled_character(self) -> Figure | None:
        mask, label = self._character()
        polygons, likeness = tiled(_with_wedges(mask, self._rng), self._rng, tries=4)
        return (polygons, label) if likeness > LEGIBLE_TILED else None

    def tiled_picture(self) -> Figure | None:
        polygons, _ = tiled(_with_wedges(self._picture(), self._rng), self._rng, tries=2)
        return (polygons, PICTURE) if polygons else None

    def packed_character(self) -> Figure | None:
        mask, label = self._character()
        packed = pack(mask, self._kit(), self._rng, self._rng.uniform(0.9, 1.1))
        if packed is None or packed.likeness < LEGIBLE:
            return None
        return [placed.contours()[0] for placed in packed.placements], label

    def packed_picture(self) -> Figure | None:
        packed = pack(self._picture(), self._kit(), self._rng, self._rng.uniform(0.9, 1.2))
        return ([placed.contours()[0] for placed in packed.placements], PICTURE) if packed else None

    def jumble(self) -> Figure | None:
        placements = jumble(self._kit(), self._rng)
        return ([placed.contours()[0] for placed in placements], PICTURE) if placements else None

    def limbed(self) -> Figure | None:
        polygons = limbed(self._kit(), self._rng)
        return (polygons, PICTURE) if polygons else None

    def _kit(self) -> FormKit:
        return self._rng.choice(self._kits)

    def _character(self) -> tuple[Mask, int]:
        rng, way = self._rng, self._rng.choice(self._ways)
        if rng.random() < 0.55:
            mask = printed_character(way.character, rng)
        else:
            mask = silhouettes.thick_character(way, rng)
        return silhouettes.lopsided(mask, rng), CHARACTERS.index(way.character)

    def _picture(self) -> Mask:
        rng = self._rng
        if rng.random() < 0.2:
            return pictogram(rng)
        subject = rng.choice(["person", "person", "beast", "beast", "bird", *silhouettes.SUBJECTS])
        return grown(silhouettes.picture_of(subject, rng), rng.randint(0, 2))


def _with_wedges(mask: Mask, rng: Random) -> Mask:
    """Up to two large triangles, where they stick out least: a set's largest must go somewhere."""
    leg = (2 * area_of(mask) * rng.uniform(0.15, 0.27)) ** 0.5
    points, bare, wedged = cv2.findNonZero(mask).reshape(-1, 2), mask.copy(), mask.copy()
    corners = leg * np.array([-1 - 1j, 2 - 1j, -1 + 2j]) / 3
    for _ in range(rng.choice((0, 1, 2, 2))):
        turns = np.exp(0.25j * np.pi * np.array([rng.randrange(8) for _ in range(60)]))
        places = points[[rng.randrange(len(points)) for _ in turns]] @ (1, 1j)
        probes = np.concatenate([0.75 * corners, -0.4 * corners]) * turns[:, None] + places[:, None]
        pixels = probes.imag.astype(int) * len(mask) + probes.real.astype(int)
        best = bare.take(pixels, mode="clip").sum(axis=1).argmax()
        wedge = (corners * turns[best] + places[best]).view(float).reshape(3, 2).astype(np.int32)
        cv2.fillConvexPoly(wedged, wedge, [1])
        cv2.fillConvexPoly(bare, wedge, [0])
    return wedged


def _as_laid(polygons: list[Points], rng: Random) -> list[Points]:
    """Not quite upright, not quite edge to edge, and seen a little from one side."""
    view = cv2.getRotationMatrix2D((0, 0), rng.uniform(-1, 1) * OFF_UPRIGHT_DEGREES, 1)[:, :2]
    view = view + [[rng.gauss(0, STRETCH) for _ in "xy"] for _ in "xy"]
    view[:, 0] *= -1 if rng.random() < BACK_TO_FRONT else 1
    slip = SLIP * rng.uniform(0, 2) * np.ptp(np.concatenate(polygons), axis=0).max()
    return [polygon @ view + (rng.gauss(0, slip), rng.gauss(0, slip)) for polygon in polygons]
