"""Finds the best place in a scene for one piece: its pose, its side and its level in the pile."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.masks import area_of
from vision.pieces.arrangement import MISFIT, Arrangement, Layer, overlap
from vision.pieces.faces import PATTERN_CONTRAST, Face, unlike_prints
from vision.pieces.fitting import LOOSE_TOLERANCE, Backdrop, PrintFitter, strain_cost, toned
from vision.pieces.placement import Placement, Tone
from vision.pieces.search import find_pose
from vision.table.colour import distance2

# Costs are shares of the piece's area.
MOVE_COST = 0.06  # a piece stays where it was unless elsewhere is clearly better
PINNED_COST = 0.06
FLIP_COST = 0.05
BENEATH_COST = 0.01  # a moved piece is usually laid on top
TUCKED_COST = 0.04  # and hardly ever pushed under one that stays
WRONG_PRINT_COST = 0.7  # the least for a pixel of a face that shows the wrong kind of print
CLEAN_MISFIT = 0.06
MOST_SPILL = 0.33  # share of its surroundings that may be unexplained; shadow fills some
CLEAN_RIM = 0.16  # share of the rim that may fail to show
UNKNOWN_FACE_RIM = 0.1  # the same, where only its outline tells a piece from a corner of a card
WELL_FILLED = 0.8


@dataclass(frozen=True)
class Laying:
    """A scene with the piece in it."""

    scene: Arrangement
    layer: Layer
    penalty: float

    @cached_property
    def wrong_print(self) -> bool:
        return self.scene.wrong_print(self.layer)

    @cached_property
    def cost(self) -> float:
        cost = self.scene.cost + self.penalty
        if self.wrong_print:
            agreeing = self.scene.visible(self.layer) & (self.layer.cost < WRONG_PRINT_COST)
            cost += float(np.sum(WRONG_PRINT_COST - self.layer.cost[agreeing]))
        return cost

    @property
    def is_clean(self) -> bool:
        """So good that nothing else need be tried. An unseen face could be another piece's."""
        scene, layer = self.scene, self.layer
        return (
            layer.placement.face.colours is not None
            and not self.wrong_print
            and scene.misfit(layer) < CLEAN_MISFIT
            and scene.unshown_rim(layer) < CLEAN_RIM
            and scene.shown(layer) > 0.4
        )


@dataclass(frozen=True)
class Placer:
    rest: Arrangement  # without the piece
    before: Arrangement  # the last scene, over the same picture
    last_seen: Mapping[int, Placement]
    piece: int
    other_side: Face | None  # if that was ever seen

    def options(self, may_stay: bool, may_show_new_face: bool) -> Iterator[Laying]:
        """The likeliest first. Each is worked out only when it is asked for."""
        last, rest, on_top = self.last_seen[self.piece], self.rest, Backdrop(self.rest)
        if may_stay:
            yield self.staying()
        yield from self._found(last, on_top)
        turned = replace(last, flipped=not last.flipped)
        if face := self.other_side:
            yield from (o for o in self._found(replace(turned, face=face), on_top) if o.is_clean)
        if rest.layers:
            yield from self._found(last, Backdrop(rest, (rest.levels >= 0) & (rest.costs < MISFIT)))
        if not may_show_new_face:
            return
        # One side is plain and the other patterned, so the print must have come or gone.
        for option in self._found(replace(turned, face=last.face.mirrored.blank), on_top):
            seen, known = _proven_face(option), last.face.contrast_in(rest.view.dapple)
            if seen and unlike_prints(seen.contrast, known) and self._is_clear(option):
                yield option
        # A face that shade, glare or blur keeps from matching is learnt again.
        for option in self._found(replace(last, face=last.face.blank), on_top):
            seen = _proven_face(option)
            if seen is None or unlike_prints(seen.contrast, last.face.contrast):
                continue
            if _is_like(seen, last.face) or self._fills_its_outline(option):
                yield option

    def _is_clear(self, turned: Laying) -> bool:
        """A piece that others lay on cannot be turned over without coming out from under them."""
        scene, layer = turned.scene, turned.layer
        if not self._pinned_by and scene.unshown_rim(layer) < UNKNOWN_FACE_RIM:
            return True
        return self._pinned_by.isdisjoint(scene.lying_on(layer)) and self._fills_its_outline(turned)

    def _fills_its_outline(self, option: Laying) -> bool:
        """Whether something unexplained has just the piece's shape, whatever its colour."""
        scene, layer = option.scene, option.layer
        unexplained = scene.share(layer, self.rest.costs[layer.box] > MISFIT)
        return unexplained - scene.spill(layer) > WELL_FILLED

    def staying(self) -> Laying:
        """Where it was, give or take a nudge, and beneath whatever has been laid down since."""
        place = [layer.piece for layer in self.before.layers].index(self.piece)
        lower = self._unmoved & {layer.piece for layer in self.before.layers[:place]}
        level = max((n + 1 for n, x in enumerate(self.rest.layers) if x.piece in lower), default=0)
        layer = self._toned(self.before.layers[place], level)
        face, pose = layer.placement.face, layer.placement.pose[None]
        backdrop = Backdrop(self.rest, self.rest.levels >= level)
        fitter = PrintFitter(face, backdrop, layer.placement.tone)
        nudged = layer.at(fitter.improved(pose, face.many_samples, (1.5, 1, 0.6), freedoms=3)[0])
        return cheapest([self._option(each, level) for each in (layer, self._toned(nudged, level))])

    def holding(self, scene: Arrangement, layer: Layer) -> Laying:
        """As it lies in that scene."""
        return Laying(scene, layer, self._penalty(layer))

    def has_moved(self, layer: Layer) -> bool:
        return layer.placement.differs_from(self.last_seen[layer.piece])

    @cached_property
    def _unmoved(self) -> set[int]:
        return {layer.piece for layer in self.rest.layers if not self.has_moved(layer)}

    @cached_property
    def _pinned_by(self) -> set[int]:
        """The pieces that lay on this one and have stayed, so that moving it would be a foul."""
        old = self.before.layer(self.piece)
        return self._unmoved.intersection(self.before.lying_on(old) if old else ())

    def _found(self, start: Placement, backdrop: Backdrop) -> list[Laying]:
        face = start.face
        pose = find_pose(face, backdrop)
        if pose is None:
            return []
        level = len(self.rest.layers) if backdrop.hidden is None else 0
        layer = self._toned(Layer(replace(start, pose=pose, tone=Tone()), self.rest.view), level)
        if face.colours is not None:
            fitter = PrintFitter(face, backdrop, layer.placement.tone)
            pose = fitter.improved(pose[None], face.many_samples, (1.3, 0.9, 0.6))[0]
            layer = layer.at(pose)
            if face.patterned:  # a print's contrast is known only once it lines up
                layer = self._toned(layer, level)
        return [self._at_best_level(layer)]

    def _toned(self, layer: Layer, level: int) -> Layer:
        rest, box = self.rest, layer.box
        unexplained = rest.costs[box] > 0.5
        return toned(layer, unexplained & (rest.levels[box] < level))

    def _at_best_level(self, layer: Layer) -> Laying:
        rest, lower = self.rest, self._unmoved - self._pinned_by
        options = [self._option(layer, len(rest.layers))]
        scene = options[0].scene
        if scene.misfit(layer) < CLEAN_MISFIT / 6 and scene.unshown_rim(layer) < CLEAN_RIM / 3:
            return options[0]  # all of it shows
        crossed = [n for n, other in enumerate(rest.layers) if overlap(layer, other).any()]
        for level in crossed:
            is_tucked = any(rest.layers[n].piece in lower for n in crossed if n >= level)
            cost = TUCKED_COST if is_tucked else BENEATH_COST
            options.append(self._option(layer, level, cost))
        return cheapest(options)

    def _option(self, layer: Layer, level: int, extra: float = 0) -> Laying:
        return Laying(self.rest.with_layer(layer, level), layer, self._penalty(layer, extra))

    def _penalty(self, layer: Layer, extra: float = 0) -> float:
        placement = layer.placement
        share = extra + float(strain_cost(placement.pose[None])[0])
        share += (MOVE_COST + PINNED_COST * bool(self._pinned_by)) * self.has_moved(layer)
        share += FLIP_COST * (placement.flipped != self.last_seen[self.piece].flipped)
        return share * placement.face.area


def _proven_face(option: Laying) -> Face | None:
    """What a blank face shows, if its outline alone proves that the piece lies there."""
    scene, layer = option.scene, option.layer
    is_outlined = scene.spill(layer) < MOST_SPILL and scene.unshown_rim(layer) < 2 * CLEAN_RIM
    return seen_face(scene, layer) if is_outlined and scene.shown(layer) > 0.6 else None


def _is_like(one: Face, other: Face) -> bool:
    """In its mean colour, and in the strength of its print."""
    weak, strong = sorted(face.contrast + PATTERN_CONTRAST for face in (one, other))
    difference = (one.mean_colour - other.mean_colour)[None, None]
    return strong < 1.6 * weak and distance2(difference, *LOOSE_TOLERANCE).item() < 1


def cheapest(options: list[Laying]) -> Laying:
    return min(options, key=lambda option: option.cost)


def seen_face(scene: Arrangement, layer: Layer) -> Face:
    """The layer's outline, with the colours that the picture shows there.

    An unseen face matches anything, so another piece that has just been laid may really be on top.
    """
    face, pose = layer.placement.face, layer.placement.pose
    on_top = scene.levels <= scene.layers.index(layer)
    clear = on_top.copy()
    for other in scene.layers:
        if other is not layer and other.change is None:
            clear[other.box] &= ~other.mask
    shows_enough = 2 * area_of(clear[layer.box] & layer.mask) > face.area
    visible = face.lifted((clear if shows_enough else on_top).astype(np.float32), pose) > 0.5
    colours, table = (face.lifted(each.colours, pose) for each in (scene.view, scene.view.table))
    return Face.cut_out(face.mask, colours, visible, table, scene.view.dapple)
