"""Finds the best place in a scene for one piece: its pose, its side and its level in the pile."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.pieces.faces import PATTERN_CONTRAST, Face, alike, unlike_prints
from vision.pieces.fitting import LOOSE_TOLERANCE, Backdrop, PrintFitter, strain_cost, toned
from vision.pieces.placement import Placement, Tone
from vision.pieces.scene import MISFIT, Layer, Scene, overlap
from vision.pieces.search import find_pose, retried_on_the_print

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


@dataclass(frozen=True)
class Option:
    """A scene with the piece in it."""

    scene: Scene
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
    def clean(self) -> bool:
        """So good that no other place need be tried."""
        scene, layer = self.scene, self.layer
        return (
            not self.wrong_print
            and scene.misfit(layer) < CLEAN_MISFIT
            and scene.unshown_rim(layer) < CLEAN_RIM
            and scene.shown(layer) > 0.4
        )


@dataclass(frozen=True)
class Placer:
    rest: Scene  # without the piece
    last: Placement  # where it was last seen
    other_side: Face | None  # if that was ever seen
    pinned: bool  # under a piece that has not moved, so that moving it would be a foul
    lower: frozenset[int]  # unmoved pieces that it was not under

    def staying(self, unmoved: Layer, level: int) -> Option:
        """Where it was, give or take a nudge."""
        face, layer = self.last.face, self._toned(unmoved, level)
        backdrop = Backdrop(self.rest, self.rest.levels >= level)
        fitter = PrintFitter(face, backdrop, layer.placement.tone)
        (pose,) = fitter.improved(
            self.last.pose[None], face.many_samples, (1.5, 1, 0.6), freedoms=3
        )
        options = [
            self._option(layer, level),
            self._option(self._toned(layer.at(pose), level), level),
        ]
        if face.patterned and options[1].scene.misfit(options[1].layer) > CLEAN_MISFIT:
            # A nudge of half a stripe leaves the print as wrong one way as the other.
            retried = layer.at(retried_on_the_print(fitter, self.last.pose[None])[0])
            if not retried.placement.differs_from(self.last):
                options.append(self._option(self._toned(retried, level), level))
        return cheapest(options)

    def on_top(self) -> list[Option]:
        """With the same side up or, failing that, a side that is known and fits cleanly."""
        options = self._found(self.last, self._over_the_others)
        if (options and options[0].clean) or (face := self._known_other_side()) is None:
            return options
        turned = self._found(self._turned(face), self._over_the_others)
        return [option for option in turned if option.clean] + options

    def _known_other_side(self) -> Face | None:
        face = self.last.face
        if self.other_side is None and not face.patterned and face.handed:
            return face.mirrored  # both sides may look alike
        return self.other_side

    def _turned(self, face: Face) -> Placement:
        return replace(self.last, face=face, flipped=not self.last.flipped, tone=Tone())

    def beneath(self) -> list[Option]:
        if not self.rest.layers:
            return []
        return self._found(self.last, self._under_the_others())

    def by_outline(self) -> list[Option]:
        """For a face that glare, blur or a poor lesson keeps from matching: it is learnt again."""
        face = self.last.face
        options = self._found(replace(self.last, face=face.blank), self._over_the_others)
        return [
            option
            for option in options
            if (seen := _proven_face(option, least_shown=0.85))
            and alike(seen, face, LOOSE_TOLERANCE)
            and _same_kind_of_print(seen, face)
        ]

    def turned_over(self) -> list[Option]:
        """One side is plain and the other patterned, so the print must have come or gone."""
        face = self.last.face
        return [
            option
            for option in self._found(self._turned(face.mirrored.blank), self._over_the_others)
            if (seen := _proven_face(option, least_shown=0.6))
            and unlike_prints(seen.contrast, face.contrast)
        ]

    @cached_property
    def _over_the_others(self) -> Backdrop:
        return Backdrop(self.rest)

    def _under_the_others(self) -> Backdrop:
        return Backdrop(self.rest, (self.rest.levels >= 0) & (self.rest.costs < MISFIT))

    def _found(self, start: Placement, backdrop: Backdrop) -> list[Option]:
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
        return [self.at_best_level(layer)]

    def _toned(self, layer: Layer, level: int) -> Layer:
        rest, box = self.rest, layer.box
        unexplained = rest.costs[box] > 0.5
        return toned(layer, unexplained & (rest.levels[box] < level))

    def at_best_level(self, layer: Layer) -> Option:
        options = [self._option(layer, len(self.rest.layers))]
        scene = options[0].scene
        if scene.misfit(layer) < CLEAN_MISFIT / 6 and scene.unshown_rim(layer) < CLEAN_RIM / 3:
            return options[0]  # all of it shows
        crossed = [n for n, other in enumerate(self.rest.layers) if overlap(layer, other).any()]
        for level in crossed:
            option = self._option(layer, level)
            tucked = any(self.rest.layers[n].piece in self.lower for n in crossed if n >= level)
            cost = TUCKED_COST if tucked else BENEATH_COST
            penalty = option.penalty + cost * layer.placement.face.area
            options.append(replace(option, penalty=penalty))
        return cheapest(options)

    def _option(self, layer: Layer, level: int) -> Option:
        return Option(self.rest.with_layer(layer, level), layer, self.penalty(layer.placement))

    def penalty(self, placement: Placement) -> float:
        share = float(strain_cost(placement.pose[None])[0])
        share += (MOVE_COST + PINNED_COST * self.pinned) * placement.differs_from(self.last)
        share += FLIP_COST * (placement.flipped != self.last.flipped)
        return share * placement.face.area


def _proven_face(option: Option, least_shown: float) -> Face | None:
    """What a blank face shows, if its outline alone proves that the piece lies there."""
    scene, layer = option.scene, option.layer
    shown = scene.shown(layer)
    spill = scene.spill(layer)
    if shown < least_shown or spill > MOST_SPILL or scene.unshown_rim(layer) > 2 * CLEAN_RIM:
        return None
    return seen_face(scene, layer)


def _same_kind_of_print(one: Face, other: Face) -> bool:
    weak, strong = sorted(face.contrast + PATTERN_CONTRAST for face in (one, other))
    return strong < 1.6 * weak


def cheapest(options: list[Option]) -> Option:
    return min(options, key=lambda option: option.cost)


def seen_face(scene: Scene, layer: Layer) -> Face:
    """The layer's outline, with the colours that the picture shows there."""
    face, pose = layer.placement.face, layer.placement.pose
    on_top = (scene.levels <= scene.layers.index(layer)).astype(np.float32)
    visible = face.lifted(on_top, pose) > 0.5
    return Face.cut_out(face.mask, face.lifted(scene.view.colours, pose), visible)
