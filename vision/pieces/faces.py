"""What is known of a piece: the outline and the look of each side."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.images import inpaint_push_pull
from vision.masks import area_of, grown, shrunk
from vision.pieces.poses import Pose, rigid_pose
from vision.table.colour import Colour, ColourList, distance2, local_range, main_colours
from vision.types import Array, Colours, Image, Mask, Points, Vector

FACE_TOLERANCE = (0.36, 0.24)  # brightness and hue at which a pixel is surely not this face
PATTERN_CONTRAST = 0.3  # in those tolerances: plain card stays under 0.2, prints are over 0.5
SHOWS_THROUGH = 0.6  # a correlation
MARGIN_PX = 3
_OUTLINE_ZOOM = 4


@dataclass(frozen=True)
class Samples:
    """Points that stand for a whole face, measured from its centroid."""

    points: Points
    colours: ColourList
    weights: Array  # n: see `Face.look`
    areas: Array  # n: how many pixels each stands for


@dataclass(frozen=True, eq=False)
class Face:
    mask: Mask  # with a clear margin all round
    colours: Colours | None  # None for a side that has not been seen yet

    @classmethod
    def cut_out(
        cls, mask: Mask, colours: Colours, visible: Mask, table: Colours, dapple: float
    ) -> "Face":
        """The rim's pixels are part table, so they take their colour from further in."""
        core = shrunk(mask & visible, 1)
        if core.any():
            colours = _without_lasting_light(colours, table, core)
            if dapple and print_contrast(colours, shrunk(core, 1), dapple) < PATTERN_CONTRAST:
                return cls(mask, np.full_like(colours, colours[core].mean(axis=0)))
        return cls(mask, np.where(core[..., None], colours, inpaint_push_pull(colours, core, 0.6)))

    @cached_property
    def mirrored(self) -> "Face":
        colours = None if self.colours is None else self.colours[:, ::-1].copy()
        return Face(self.mask[:, ::-1].copy(), colours)

    @cached_property
    def blank(self) -> "Face":
        return Face(self.mask, None)

    @cached_property
    def area(self) -> int:
        return area_of(self.mask)

    @property
    def size(self) -> float:
        return float(self.area**0.5)

    @cached_property
    def centre(self) -> Vector:
        return np.asarray(np.argwhere(self.mask).mean(axis=0)[::-1])

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.rim, axis=1).max())

    @cached_property
    def outlines(self) -> list[Points]:
        """The outer polygon, then those of the holes, measured from the centroid."""
        soft = cv2.GaussianBlur(self.mask.astype(np.float32), (3, 3), 0.7)
        zoomed = cv2.resize(soft, None, fx=_OUTLINE_ZOOM, fy=_OUTLINE_ZOOM) > 0.5
        contours, _ = cv2.findContours(zoomed.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        polygons = [
            cv2.approxPolyDP(contour, 0.55 * _OUTLINE_ZOOM, closed=True).reshape(-1, 2)
            for contour in sorted(contours, key=cv2.contourArea, reverse=True)
        ]
        return [(p + 0.5) / _OUTLINE_ZOOM - 0.5 - self.centre for p in polygons if len(p) > 2]

    @cached_property
    def rim(self) -> Points:
        """The outermost pixels, measured from the centroid."""
        rim = self.mask & ~shrunk(self.mask, 1)
        return np.asarray(np.argwhere(rim)[:, ::-1] - self.centre, np.float32)

    @cached_property
    def surround(self) -> Points:
        """A ring of pixels just clear of the outline and its shadow."""
        mask = np.pad(self.mask, 5)
        return np.asarray(np.argwhere(grown(mask, 4) & ~grown(mask, 3))[:, ::-1] - 5 - self.centre)

    @cached_property
    def look(self) -> Image:
        """Colours and, fourthly, how much a difference counts: less on a print's edges."""
        if self.colours is None:
            return np.zeros((*self.mask.shape, 4), np.float32)
        roughness = distance2(local_range(self.colours), *FACE_TOLERANCE)
        return np.dstack([self.colours, 1 / (1 + 0.08 * roughness)])

    @cached_property
    def mean_colour(self) -> Colour:
        return np.asarray(self.look[self.mask][:, :3].mean(axis=0))

    @cached_property
    def contrast(self) -> float:
        return self.contrast_in(dapple=0)

    def contrast_in(self, dapple: float) -> float:
        """What is left of its print's strength among patches of sun."""
        colours = np.ascontiguousarray(self.look[..., :3])
        return print_contrast(colours, shrunk(self.mask, 2), dapple)

    @property
    def patterned(self) -> bool:
        return self.contrast > PATTERN_CONTRAST

    @cached_property
    def palette(self) -> ColourList:
        """A plain face's colour, or a print's from darkest to lightest."""
        if not self.patterned:
            return self.mean_colour[None]
        return main_colours(self.look[self.mask][:, :3], 4)

    @cached_property
    def few_samples(self) -> Samples:
        return self._samples(70)

    @cached_property
    def many_samples(self) -> Samples:
        return self._samples(220)

    def _samples(self, count: int) -> Samples:
        """That many near the rim, which fixes a pose, and as many inside."""
        inner = shrunk(self.mask, 2)
        places, areas = [], []
        for zone in (np.argwhere(inner), np.argwhere(self.mask & ~inner)):
            chosen = np.random.default_rng(0).permutation(zone)[:count]
            places.append(chosen)
            areas.append(np.full(len(chosen), len(zone) / max(1, len(chosen)), np.float32))
        rows, columns = np.concatenate(places).T
        points = (np.column_stack([columns, rows]) - self.centre).astype(np.float32)
        look = self.look[rows, columns]
        return Samples(points, look[:, :3].copy(), look[:, 3].copy(), np.concatenate(areas))

    def drawn(self, image: Image, pose: Pose, size: tuple[int, int]) -> Image:
        """One of this face's images, placed by a pose on a canvas of that width and height."""
        placing = np.column_stack([pose[:, :2], pose[:, 2] - pose[:, :2] @ self.centre])
        return cv2.warpAffine(image, placing, size, borderMode=cv2.BORDER_REPLICATE)

    def lifted(self, image: Image, pose: Pose) -> Image:
        """The part of a picture that lies under this face: the reverse of `drawn`."""
        placing = np.column_stack([pose[:, :2], pose[:, 2] - pose[:, :2] @ self.centre])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = self.mask.shape[::-1]
        return cv2.warpAffine(image, placing, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    @cached_property
    def outline_symmetry(self) -> int:
        return self._symmetry(with_print=False)

    @cached_property
    def symmetry(self) -> int:
        """How many turns of this face look alike; 0 if all do."""
        return self._symmetry(with_print=True) if self.patterned else self.outline_symmetry

    def _symmetry(self, with_print: bool) -> int:
        def fits(degrees: float) -> bool:
            pose, size = rigid_pose(degrees, self.centre), self.mask.shape[::-1]
            turned = self.drawn(self.mask.astype(np.float32), pose, size) > 0.5
            if area_of(self.mask & ~turned) > 0.25 * len(self.rim) + 0.03 * self.area:
                return False
            if not with_print:
                return True
            difference = (self.drawn(self.look, pose, size) - self.look)[..., :3]
            return bool(np.mean(distance2(difference, *FACE_TOLERANCE)[self.mask] > 1) < 0.15)

        if all(map(fits, (25, 45, 90))):
            return 0
        orders = (8, 6, 5, 4, 3, 2)
        return next((n for n in orders if fits(360 / n) and fits(360 / n * (n // 2))), 1)


def _without_lasting_light(colours: Colours, table: Colours, core: Mask) -> Colours:
    """No piece lets the table's pattern through, so whatever does is sun that was there before."""
    light = cv2.medianBlur(table[..., 0].copy(), 3)
    light, own = light - light[core].mean(), colours[core] - colours[core].mean(axis=0)
    shared, strength = light[core] @ own, light[core] @ light[core]
    if shared[0] <= SHOWS_THROUGH * np.sqrt(strength * (own[:, 0] @ own[:, 0])):
        return colours
    return np.asarray(colours - light[..., None] * (shared / strength))


def face_tolerance(dapple: float) -> tuple[float, float]:
    """See `TableView.dapple`."""
    return FACE_TOLERANCE[0] + 0.5 * dapple, FACE_TOLERANCE[1] + 0.1 * dapple


def print_contrast(colours: Colours, mask: Mask, dapple: float = 0) -> float:
    """The strength of a print, in tolerances. Sheen and shade are too broad to count."""
    if not mask.any():
        return 0.0
    weight = mask.astype(np.float32)
    inside = cv2.bitwise_and(colours, colours, mask=mask.view(np.uint8))
    total, count = (cv2.blur(image, (11, 11)) for image in (inside, weight))
    usual = total / cv2.merge([np.maximum(count, 1e-6)] * 3)
    strengths = distance2(inside, *face_tolerance(2 * dapple), origin=usual)[mask]
    rank = int(0.7 * len(strengths))
    return float(np.sqrt(np.partition(strengths, rank)[rank]))


def unlike_prints(contrast: float, other: float) -> bool:
    """Whether one is plain and the other patterned, by more than light or focus could explain."""
    weak, strong = sorted((contrast, other))
    return weak < PATTERN_CONTRAST and strong > PATTERN_CONTRAST / 2 + 1.8 * weak
