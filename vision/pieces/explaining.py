"""Explains a new picture by the fewest changes to the last scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vision.pieces.faces import Face
from vision.pieces.fitting import toned
from vision.pieces.masks import blobs, closed, opened
from vision.pieces.placing import Option, Placer, cheapest
from vision.pieces.scene import MISFIT, Layer, Placement, Scene, overlap
from vision.pieces.stacking import lying_on
from vision.types import Array

# Shares of what shows of a piece.
DISTURBED = 0.02
VACATED = 0.025
GONE = 0.45
DOUBTFUL = 0.1
# Shares of a piece's area.
LEAST_GAIN = 0.08  # that a piece must explain to count as found
LEAST_LEFTOVER = 0.06
RESTACK_COST = 0.05  # to lift a piece and lay it back where it was
UPHEAVAL = 3  # pieces gone at once


@dataclass
class Explainer:
    before: Scene  # the last placements, over the new picture
    changed: Array
    absent: Sequence[Placement]  # where the pieces that are not in the scene were last seen
    other_sides: Mapping[int, Face]
    _last: dict[int, Placement] = field(init=False)
    _gone: list[int] = field(init=False)

    def __post_init__(self) -> None:
        present = [layer.placement for layer in self.before.layers]
        self._last = {placement.piece: placement for placement in (*present, *self.absent)}

    def explain(self) -> Scene:
        scene = self.before
        disturbed = [layer for layer in scene.layers if self._share(layer, True) > DISTURBED]
        vacated = {layer.piece: self._vacated(layer) for layer in disturbed}
        self._gone = gone = [piece for piece, share in vacated.items() if share > GONE]
        upheaval = len(gone) >= UPHEAVAL  # then a piece may seem to stay because its like took over
        lifted = [piece for piece, share in vacated.items() if share > VACATED or upheaval]
        scene = scene.without(*lifted)
        for layer in disturbed:
            if layer.piece not in lifted:
                scene = self._relit(scene, layer)

        waiting = []
        for piece in sorted(lifted, key=lambda n: (n in gone, -self._last[n].face.area)):
            placer = self._placer(scene, piece)
            quick = placer.on_top() if piece in gone else [self._staying(placer)]
            if quick and quick[0].clean and self._worthwhile(quick[0], scene):
                scene = quick[0].scene
            else:
                waiting.append(piece)
        if self.absent and self._leftover(scene):
            waiting += [placement.piece for placement in self.absent]
        scene = self._with_best_first(scene, waiting)

        for piece in self._doubtful(scene, [layer.piece for layer in disturbed], waiting):
            scene = self._reconsidered(scene, piece)
        return scene

    def _share(self, layer: Layer, flags: Array | bool) -> float:
        """How much of what showed of a piece has changed, and is flagged."""
        showed = self.before.levels[layer.box] == self.before.layers.index(layer)
        count = np.count_nonzero(showed & self.changed[layer.box] & flags)
        return float(count / max(np.count_nonzero(showed), 0.1 * layer.placement.face.area))

    def _vacated(self, layer: Layer) -> float:
        """How much of a piece has changed into what lay beneath it."""
        beneath = self.before.without(layer.piece).costs[layer.box]
        return self._share(layer, (beneath < 0.5) & (beneath < layer.cost))

    def _relit(self, scene: Scene, layer: Layer) -> Scene:
        relit = toned(layer, scene.visible(layer))
        better = np.sum((relit.cost - layer.cost)[scene.visible(layer)]) < 0
        whole = scene.share(layer, relit.cost > MISFIT) < DOUBTFUL
        return scene.replacing(relit) if better and whole else scene

    def _placer(self, scene: Scene, piece: int) -> Placer:
        old = self.before.layer(piece)
        pinned = old is not None and any(
            (upper := scene.layer(above)) and not self._has_moved(upper)
            for above in lying_on(self.before, old)
        )
        return Placer(scene.without(piece), self._last[piece], self.other_sides.get(piece), pinned)

    def _has_moved(self, layer: Layer) -> bool:
        return layer.placement.differs_from(self._last[layer.piece])

    def _staying(self, placer: Placer) -> Option:
        """At its old level: beneath whatever lay higher, or has been laid down since."""
        order = [layer.piece for layer in self.before.layers]
        lower = order[: order.index(placer.last.piece)]
        levels = [
            level + 1
            for level, layer in enumerate(placer.rest.layers)
            if layer.piece in lower and not self._has_moved(layer)
        ]
        option = placer.staying(self.before.layers[len(lower)], max(levels, default=0))
        if option.clean:
            return option
        restacked = placer.at_best_level(option.layer)
        margin = RESTACK_COST * placer.last.face.area
        return restacked if restacked.cost < option.cost - margin else option

    def _best(self, scene: Scene, piece: int) -> Option | None:
        placer = self._placer(scene, piece)
        options = [self._staying(placer)] if self.before.layer(piece) else []
        options = [option for option in options if self._worthwhile(option, placer.rest)]
        if options and self._seen_to_stay(options[0]):
            return options[0]
        for search in (placer.on_top, placer.beneath, placer.turned_over, placer.by_outline):
            found = [self._with_restacking(option) for option in search()]
            options += [option for option in found if self._worthwhile(option, placer.rest)]
            if options and cheapest(options).clean and not self._leftover(cheapest(options).scene):
                break
        return cheapest(options) if options else None

    def _seen_to_stay(self, option: Option) -> bool:
        """Enough of it shows, matches, and is exactly as it was."""
        scene, layer = option.scene, option.layer
        shows = np.count_nonzero(scene.visible(layer)) > 0.1 * layer.placement.face.area
        if not shows or _doubt(scene, layer) > DOUBTFUL:
            return False
        old = self.before.layers[[x.piece for x in self.before.layers].index(layer.piece)]
        return self._vacated(old) < VACATED and scene.unshown_rim(layer).mean() < 0.3

    def _with_restacking(self, option: Option) -> Option:
        """A piece that a search finds where it was must clearly beat simply staying there."""
        placement = option.layer.placement
        if placement.differs_from(self._last[placement.piece]):
            return option
        return replace(option, penalty=option.penalty + RESTACK_COST * placement.face.area)

    def _worthwhile(self, option: Option, rest: Scene) -> bool:
        placement = option.layer.placement
        gain = (rest.cost - option.cost) / placement.face.area
        if self.before.layer(placement.piece) and not placement.differs_from(
            self._last[placement.piece]
        ):
            return gain > -0.03
        return gain > LEAST_GAIN and option.scene.misfit(option.layer) < 0.4

    def _with_best_first(self, scene: Scene, waiting: Sequence[int]) -> Scene:
        """Whichever piece explains most goes down first, so a small one takes no large one's place."""
        waiting = list(waiting)
        options = {piece: self._best(scene, piece) for piece in waiting}
        while found := {n: option for n, option in options.items() if option}:
            piece = min(found, key=lambda n: self._rank(found[n]))
            laid = found[piece].layer
            scene = found[piece].scene
            del options[piece]
            for other, option in options.items():
                if option is None or overlap(option.layer, laid).any():
                    options[other] = self._best(scene, other)
                else:
                    relaid = self._placer(scene, other).at_best_level(option.layer)
                    stays = not option.layer.placement.differs_from(self._last[other])
                    options[other] = self._best(scene, other) if stays else relaid
        return scene

    def _rank(self, option: Option) -> tuple[bool, bool, float]:
        """A piece that may still be where it was waits, lest it take the place of its twin."""
        optional = self._has_moved(option.layer) and option.layer.piece not in self._gone
        return optional, not option.clean, option.cost

    def _doubtful(self, scene: Scene, disturbed: list[int], sought: list[int]) -> list[int]:
        misfits = {x.piece: _doubt(scene, x) for x in scene.layers if x.piece in disturbed}
        doubtful = [n for n in disturbed if misfits.get(n, 0) > DOUBTFUL and sought != [n]]
        doubtful.sort(key=lambda piece: -misfits[piece])
        if self._leftover(scene):
            buried = [
                layer.piece
                for layer in self.before.layers
                if np.count_nonzero(self.before.visible(layer)) < 0.15 * layer.placement.face.area
            ]
            doubtful += [n for n in (*disturbed, *buried) if sought != [n]]
        return list(dict.fromkeys(doubtful))

    def _reconsidered(self, scene: Scene, piece: int) -> Scene:
        layer = scene.layer(piece)
        if layer and _doubt(scene, layer) < DOUBTFUL and not self._leftover(scene):
            return scene
        option = self._best(scene, piece)
        if option is None:
            return scene
        if layer is None:
            return option.scene
        held = Option(scene, layer, self._placer(scene, piece).penalty(layer.placement))
        return cheapest([held, option]).scene

    def _leftover(self, scene: Scene) -> bool:
        least = LEAST_LEFTOVER * min(placement.face.area for placement in self._last.values())
        return bool(blobs(opened(closed(scene.costs > MISFIT, 1), 2), max(least, 60)))


def _doubt(scene: Scene, layer: Layer) -> float:
    return 1.0 if scene.wrong_print(layer) else scene.misfit(layer)
