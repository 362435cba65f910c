"""What one blob of ink amounts to: which marks are impressions, and how far to trust that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vision.sheets.ink.inks import INK_OF, Palette, tint
from vision.sheets.ink.marks import Fit, Mark
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.proposals import Stamps
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort, edge_support, explain, worth
from vision.sheets.ink.shapes import Shape
from vision.sheets.ink.smears import find_trails
from vision.sheets.ink.stand_ins import may_stand_in
from vision.sheets.masks import look_up
from vision.sheets.results import Ink, Stamp
from vision.types import Array

MOST_IMPRESSIONS = 40
_STAMP_PX, _LINE_PX = 22, 2.2  # the sizes at which stamps are fitted; at 14, overlaps are lost
# Edge support. Real impressions nearly all have over 0.85, and fingerprints under 0.7.
_LEAST_BOLD_EDGE, _LEAST_EDGE, _SURE_EDGE, CRISP_EDGE = 0.6, 0.76, 0.84, 0.9
_NEAR_MISS = 0.04  # short of the least edge by this much, a mark still makes the count unsure
_SURE_WORTH, _PLAIN_WORTH = 2.0, 10.0  # times its price
_PRESSED = 0.55  # of the ink's strength
_BOLD = 0.65  # of the ink's strength. A second impression or a fingerprint has under 0.5
_LEAST_TINT = 0.035  # absorbance: less colour than this is a shadow or a pencil
_LEAST_PURITY = 0.45  # tint for its darkness, as a share of the ink's. The bluest shadow: 0.38
_TRUE_HUE_DEGREES = 25  # the inks' hues are 60 degrees or more apart
# Degrees off an ink's shade that a mark at the paper's edge may be. Wood is 27 off yellow.
_OWN_SHADE, _OWN_SHADE_IN_SHADOW, _OTHER_SHADE = 22, 32, 14
_LEAST_VISIBLE = 0.2  # share of an impression that is on the paper
_HIDDEN, _EXPOSED, _ALONE = 0.15, 0.25, 0.75  # shares of it that are clear of other ink
_UNEXPLAINED_SHARE = 0.3  # of a stamp's area


@dataclass(frozen=True)
class KnownStamps:
    shapes: Mapping[Stamp, Shape]  # in shares of the paper's size
    palette: Palette
    slack: float  # by what log ratio an impression's size may differ from its stamp's

    def scaled(self, factor: float) -> Self:
        shapes = {stamp: shape.scaled(factor) for stamp, shape in self.shapes.items()}
        return replace(self, shapes=shapes)


@dataclass(frozen=True, eq=False)
class Print:
    """An impression, in pixels of the scan."""

    shape: Shape
    centre: Array
    outline: Array
    colour: Array
    ink: Ink
    edge: float  # see `edge_support`
    certain: bool  # whether it may count towards an accusation
    wrong_ink: bool
    whole: bool  # not cut by the edge of the paper
    alone: bool  # whole, and clear of the others: fit to measure the stamp by
    may_be_a_trail: bool = False


@dataclass(frozen=True)
class Blob:
    mask: Array
    prints: tuple[Print, ...]
    trails: tuple[Array, ...]  # outlines of smears
    may_hide_more: bool
    explained: float  # the share of the ink that the prints account for


def read_with(scan: Scan, mask: Array, known: KnownStamps, effort: Effort) -> Blob:
    shapes = [shape.scaled(scan.size) for shape in known.shapes.values()]
    largest = max(shape.size for shape in shapes)
    thinnest = min(shape.stroke or shape.height / 1.6 for shape in shapes)
    step = round(max(1.0, min(largest / _STAMP_PX, thinnest / _LINE_PX), largest / 60), 1)
    faces = tuple(_rounded(shape.scaled(1 / step)) for shape in shapes)
    stamps = Stamps(dict.fromkeys(Ink, faces), known.palette, known.slack)
    return read_blob(scan, mask, Patch.of(scan, mask, step), stamps, effort)


def read_blob(scan: Scan, mask: Array, patch: Patch, stamps: Stamps, effort: Effort) -> Blob:
    fit, palette = explain(patch, stamps, effort, MOST_IMPRESSIONS), stamps.palette
    edges = {m: edge_support(fit, m) if _is_ink(m, palette) else 0.0 for m in fit.marks}
    drags = find_trails(fit, edges, palette) if len(fit.marks) < 25 else []
    trails = [trail for trail in drags if trail.is_plain]
    edges |= {mark: 0.0 for trail in trails for mark in trail.followers}
    edges |= {trail.leader: max(edges[trail.leader], _LEAST_EDGE) for trail in trails}

    real = Fit(patch, tuple(m for m in fit.marks if edges[m] >= _least_edge(m, palette)))
    near_miss = any(
        edges[m] > _least_edge(m, palette) - _NEAR_MISS for m in fit.without(*real.marks).marks
    )
    smallest = min(shape.inked_area for faces in stamps.shapes.values() for shape in faces)
    left_over = not trails and _bold_left_over(real) > _UNEXPLAINED_SHARE * smallest
    prints = {mark: _print(fit, real, mark, edges, palette) for mark in real.marks}
    doubted = [m for m in real.marks if may_stand_in(fit, m, edges, trails, palette)]
    doubted += [mark for trail in drags for mark in trail.followers]
    return Blob(
        mask,
        prints=tuple(replace(p, may_be_a_trail=m in doubted) for m, p in prints.items()),
        trails=tuple(patch.to_scan(trail.outline) for trail in trails),
        may_hide_more=near_miss or left_over,
        explained=1 - (fit if trails else real).cost / max(Fit(patch).cost, 1e-6),
    )


def _rounded(shape: Shape) -> Shape:
    """So that sheets of nearly one size share their templates."""
    return Shape(shape.stamp, *(round(s, 1) for s in (shape.width, shape.height, shape.stroke)))


def _visible_share(mark: Mark) -> float:
    return float(mark.cover.sum()) / mark.shape.inked_area


def _may_be_a_shadow(mark: Mark, palette: Palette) -> bool:
    """Daylight makes a shadow blue, but far greyer than blue ink, however faint that is."""
    ink = palette.colours[palette.name(mark.colour)]
    own, usual = (np.linalg.norm(tint(colour)) / colour.sum() for colour in (mark.colour, ink))
    return bool(own < _LEAST_PURITY * usual)


def _is_ink(mark: Mark, palette: Palette) -> bool:
    if np.linalg.norm(tint(mark.colour)) < max(_LEAST_TINT, 0.08 * mark.colour.mean()):
        return False
    if not _reaches_the_rim(mark):
        return True
    # At the paper's edge a patch of colour may be table, unless it is just the colour of an ink.
    ink, visible = palette.name(mark.colour), _visible_share(mark)
    off_shade = palette.degrees_off_shade(ink, mark.colour)
    if ink is INK_OF[mark.stamp]:
        most = _OWN_SHADE if mark.patch.doubt is None else _OWN_SHADE_IN_SHADOW
        return visible > _LEAST_VISIBLE and off_shade < most
    return visible > 0.5 and off_shade < _OTHER_SHADE


def _reaches_the_rim(mark: Mark) -> bool:
    wider = mark.centre + (mark.outline - mark.centre) * (1 + 1.5 / mark.shape.inradius)
    return not look_up(mark.patch.scan.on_paper, mark.patch.to_scan(wider)[None]).all()


def _least_edge(mark: Mark, palette: Palette) -> float:
    """Less proof is asked of what is likely: a stamp in its own ink, too bold for a fingerprint."""
    ink = INK_OF[mark.stamp]
    bold = palette.strength(mark.colour) > _BOLD
    # The less of a pale mark is on the paper, the more easily a fingerprint passes for it.
    unseen = 0.0 if bold else 0.3 * max(0.0, 1 - _visible_share(mark))
    if palette.name(mark.colour) is not ink:
        return _SURE_EDGE + unseen + (0.0 if bold else 0.05)
    return _LEAST_BOLD_EDGE if bold else _LEAST_EDGE + unseen


def _bold_left_over(fit: Fit) -> int:
    """Pixels of bold ink that no mark covers. A fingerprint is paler than this."""
    return int(((fit.residual.max(axis=0) > 0.45) & (fit.light.min(axis=0) > 0.8)).sum())


def _print(fit: Fit, real: Fit, mark: Mark, edges: Mapping[Mark, float], palette: Palette) -> Print:
    patch, visible = fit.patch, min(1.0, _visible_share(mark))
    clear_of_others = (real.light / mark.light).min(axis=0) > 0.8
    exposed = visible * float(mark.cover @ clear_of_others) / float(mark.cover.sum())
    ink, lawful = palette.name(mark.colour), INK_OF[mark.stamp]
    off_lawful, off_nearest = (palette.degrees_from(each, mark.colour) for each in (lawful, ink))
    if exposed < _HIDDEN and off_lawful < 3 * _TRUE_HUE_DEGREES:
        ink = lawful  # under other inks a colour cannot be judged
    # Neighbours spoil the edge of a bold mark that the ink plainly needs.
    is_needed = palette.strength(mark.colour) > _PRESSED and worth(fit, mark) > _PLAIN_WORTH
    certain = is_needed or (edges[mark] >= _SURE_EDGE and worth(fit, mark) > _SURE_WORTH)
    certain &= exposed < _EXPOSED or not _may_be_a_shadow(mark, palette)
    plainly_other = ink is not lawful and off_lawful > 15 + 1.5 * off_nearest and exposed > _EXPOSED
    # Makeshifts come in clusters, where the stamps do not fit the ink.
    makeshifts = sum(0 < edges[fit.marks[index]] < _SURE_EDGE for index in fit.touching(mark))
    return Print(
        shape=mark.shape.scaled(patch.step),
        centre=patch.to_scan(mark.centre),
        outline=patch.to_scan(mark.outline),
        colour=mark.colour,
        ink=ink,
        edge=edges[mark],
        certain=certain,
        wrong_ink=certain
        and plainly_other
        and makeshifts < 2
        and edges[mark] > CRISP_EDGE
        and visible > 0.6,
        whole=visible > 0.85,
        alone=exposed > _ALONE,
    )
