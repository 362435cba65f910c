"""Finds the best place in a scene for one piece: its pose, its side and its level in the pile."""

from dataclasses import dataclass, replace

from functools import cached_property

import numpy as np

from vision.pieces.faces import Face, unlike_prints
from vision.pieces.fitting import Backdrop, PrintFitter, strain_cost, toned
from vision.pieces.scene import MISFIT, Layer, Placement, Scene, Tone, overlap
from vision.pieces.search import find_pose

# Costs are shares of the piece's area.
MOVE_COST = 0.06  # a piece stays where it was unless elsewhere is clearly better
FLIP_COST = 0.05
BENEATH_COST = 0.01  # a moved piece is usually laid on top
WRONG_PRINT_COST = 0.7  # the least for a pixel of a face that shows the wrong kind of print
CLEAN_MISFIT = 0.06
CLEAN_RIM = 0.2  # share of the rim that may fail to show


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
            and float(scene.unshown_rim(layer).mean()) < CLEAN_RIM
            and np.count_nonzero(scene.visible(layer)) > 0.3 * layer.placement.face.area
        )


@dataclass(frozen=True)
class Placer:
    rest: Scene  # without the piece
    last: Placement  # where it was last seen
    other_side: Face | None  # if that was ever seen

    def staying(self, level: int) -> Option:
        """Where it was, give or take a nudge."""
        face = self.last.face
        layer = self._toned(Layer(self.last, self.rest.view), level)
        backdrop = Backdrop(self.rest, self.rest.levels >= level)
        fitter = PrintFitter(face, backdrop, layer.placement.tone)
        poses = fitter.improved(self.last.pose[None], face.many_samples, (1.5, 1, 0.6), freedoms=3)
        pose = fitter.ranked(np.concatenate([poses, self.last.pose[None]]), face.many_samples)[0]
        return self._option(layer.but(pose=pose), level)

    def on_top(self) -> list[Option]:
        return self._found(self.last, Backdrop(self.rest))

    def beneath(self) -> list[Option]:
        if not self.rest.layers:
            return []
        return self._found(self.last, self._under_the_others())

    def turned_over(self) -> list[Option]:
        start = replace(self.last, flipped=not self.last.flipped, tone=Tone())
        if self.other_side is not None:
            return self._found(replace(start, face=self.other_side), Backdrop(self.rest))
        mirrored = self.last.face.mirrored
        options = self._found(replace(start, face=mirrored.blank), Backdrop(self.rest))
        options = [option for option in options if self._is_other_side(option)]
        if not self.last.face.patterned and self.last.face.handed:  # both sides may look alike
            options += self._found(replace(start, face=mirrored), Backdrop(self.rest))
        return options

    def _under_the_others(self) -> Backdrop:
        return Backdrop(self.rest, (self.rest.levels >= 0) & (self.rest.costs < MISFIT))

    def _found(self, start: Placement, backdrop: Backdrop) -> list[Option]:
        face = start.face
        pose = find_pose(face, backdrop, start.tone)
        if pose is None:
            return []
        level = len(self.rest.layers) if backdrop.hidden is None else 0
        layer = self._toned(Layer(replace(start, pose=pose, tone=Tone()), self.rest.view), level)
        if face.colours is not None:
            fitter = PrintFitter(face, backdrop, layer.placement.tone)
            pose = fitter.improved(pose[None], face.many_samples, (1.2, 0.8, 0.6))[0]
            layer = layer.but(pose=pose)
            if face.patterned:  # a print's contrast is known only once it lines up
                layer = self._toned(layer, level)
        return [self.at_best_level(layer)]

    def _toned(self, layer: Layer, level: int) -> Layer:
        rest, box = self.rest, layer.box
        unexplained = rest.costs[box] > 0.5
        return toned(layer, unexplained & (rest.levels[box] < level))

    def at_best_level(self, layer: Layer) -> Option:
        crossed = [n for n, other in enumerate(self.rest.layers) if overlap(layer, other).any()]
        options = [self._option(layer, len(self.rest.layers))]
        for level in crossed:
            option = self._option(layer, level)
            penalty = option.penalty + BENEATH_COST * layer.placement.face.area
            options.append(replace(option, penalty=penalty))
        return cheapest(options)

    def _option(self, layer: Layer, level: int) -> Option:
        return Option(self.rest.with_layer(layer, level), layer, self.penalty(layer.placement))

    def penalty(self, placement: Placement) -> float:
        share = float(strain_cost(placement.pose[None])[0])
        share += MOVE_COST * placement.differs_from(self.last)
        share += FLIP_COST * (placement.flipped != self.last.flipped)
        return share * placement.face.area

    def _is_other_side(self, option: Option) -> bool:
        """An unseen side could look like anything, so the outline and the print must prove it."""
        scene, layer = option.scene, option.layer
        around = layer.pixels(layer.placement.face.surround)
        spills = np.mean(scene.costs[around] > MISFIT) > 0.3
        unshown = float(scene.unshown_rim(layer).mean()) > 0.3
        contrasts = seen_face(scene, layer).contrast, self.last.face.contrast
        return not (spills or unshown) and unlike_prints(*contrasts)


def cheapest(options: list[Option]) -> Option:
    return min(options, key=lambda option: option.cost)


def seen_face(scene: Scene, layer: Layer) -> Face:
    """The layer's outline, with the colours that the picture shows there."""
    face, pose = layer.placement.face, layer.placement.pose
    on_top = (scene.levels <= scene.layers.index(layer)).astype(np.float32)
    visible = face.lifted(on_top, pose) > 0.5
    return Face.cut_out(face.mask, face.lifted(scene.view.colours, pose), visible)
