"""Explains a new picture by the fewest changes to the last scene.

Pieces that have left their places are lifted and laid down again where they explain most.
Whatever is still in doubt after that gets a second, wider search.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.pieces.faces import Face
from vision.pieces.fitting import toned
from vision.pieces.masks import blobs, closed, opened
from vision.pieces.placing import Option, Placer, cheapest
from vision.pieces.scene import MISFIT, Layer, Placement, Scene, overlap
from vision.pieces.stacking import lying_on
from vision.types import Array

# Shares of what shows of a piece.
DISTURBED = 0.02  # has changed, so that the piece is looked at
VACATED = 0.025  # now looks like what lay beneath, as after a nudge
GONE = 0.3  # the same, after a move
DOUBTFUL = 0.1  # does not look like the piece
POOR = 0.22  # the same, so that it may have been turned over
HOPELESS = 0.4
# Shares of a piece's area.
LEAST_GAIN = 0.08  # that a piece must explain to count as found
RESTACK_COST = 0.05  # of lifting a piece and laying it back where it was
BURIED = 0.15  # with less showing, it may have been drawn out unseen

LEAST_LEFTOVER_PX = 60  # more than the shadow in a corner of a pile
UPHEAVAL = 3  # with so many gone at once, a piece may seem to stay because its like took its place


class Explainer:
    """`before` is the last scene over the new picture, and `absent` the pieces not in it."""

    def __init__(
        self, before: Scene, absent: Sequence[Placement], other_sides: Mapping[int, Face]
    ) -> None:
        self._before = before
        self._absent = [placement.piece for placement in absent]
        self._other_sides = other_sides
        self._last = {p.piece: p for p in (*(layer.placement for layer in before.layers), *absent)}
        self._vacated = {
            layer.piece: self._vacated_share(layer)
            for layer in before.layers
            if self._share(layer, layer.changed) > DISTURBED
        }
        self._gone = [piece for piece, share in self._vacated.items() if share > GONE]
        if len(self._gone) >= UPHEAVAL:
            self._gone = list(self._vacated)

    def explain(self) -> Scene:
        scene = self._before.without(*self._gone)
        stirred = [piece for piece in self._vacated if piece not in self._gone]
        for piece in stirred:
            scene = self._relit(scene, piece)
        scene = self._with_laid_down(scene, self._gone)
        if self._absent and _leftover(scene):
            scene = self._with_laid_down(scene, self._absent)
        for piece in stirred:
            if self._vacated[piece] > VACATED:
                scene = self._staying(self._placer(scene, piece)).scene
        for piece in self._in_doubt(scene, stirred):
            scene = self._reconsidered(scene, piece)
        return scene

    def _share(self, layer: Layer, flags: Array) -> float:
        showed = np.count_nonzero(self._before.on_top(layer))
        return float(np.count_nonzero(flags) / max(showed, 0.1 * layer.placement.face.area))

    def _vacated_share(self, layer: Layer) -> float:
        beneath = self._before.without(layer.piece).costs[layer.box]
        return self._share(layer, layer.changed & (beneath < np.minimum(layer.cost, 0.5)))

    def _relit(self, scene: Scene, piece: int) -> Scene:
        """With the piece's tone brought up to date, if that is all that has changed."""
        (layer,) = (layer for layer in scene.layers if layer.piece == piece)
        visible = scene.visible(layer)
        relit = toned(layer, visible)
        better = np.sum((relit.cost - layer.cost)[visible]) < 0
        whole = scene.share(layer, relit.cost > MISFIT) < DOUBTFUL
        return scene.replacing(relit) if better and whole else scene

    def _with_laid_down(self, scene: Scene, pieces: Iterable[int]) -> Scene:
        """The large go down first, so that a small piece takes no large one's place."""
        waiting = sorted(pieces, key=lambda piece: -self._last[piece].face.area)
        for _ in range(2):  # a piece may fit cleanly only once its neighbours are down
            tried = scene
            for piece in list(waiting):
                options = self._worthwhile(self._placer(scene, piece).on_top(), scene)
                if options and options[0].clean:
                    scene = options[0].scene
                    waiting.remove(piece)
            if scene is tried:
                break
        return self._with_best_first(scene, waiting)

    def _with_best_first(self, scene: Scene, pieces: Iterable[int]) -> Scene:
        options = {piece: self._best(scene, piece) for piece in pieces}
        while found := [option for option in options.values() if option]:
            chosen = min(found, key=lambda option: (not option.clean, option.cost))
            scene = chosen.scene
            del options[chosen.layer.piece]
            for piece, option in options.items():
                if option and self._has_moved(option.layer):
                    if not overlap(option.layer, chosen.layer).any():
                        options[piece] = self._placer(scene, piece).at_best_level(option.layer)
                        continue
                options[piece] = self._best(scene, piece)
        return scene

    def _in_doubt(self, scene: Scene, stirred: list[int]) -> list[int]:
        """The worst fit first. A piece that was the only one to go has had its wide search."""
        suspects = set(stirred) | set(self._gone if len(self._gone) > 1 else ())
        doubts = {x.piece: _doubt(scene, x) for x in scene.layers if x.piece in suspects}
        if suspects and max(doubts.values(), default=1) > DOUBTFUL or _leftover(scene):
            buried = [
                layer.piece
                for layer in self._before.layers
                if self._before.shown(layer) < BURIED and layer.piece not in suspects
            ]
            return sorted(suspects, key=lambda piece: -doubts.get(piece, 0)) + buried
        return []

    def _reconsidered(self, scene: Scene, piece: int) -> Scene:
        layer = scene.layer(piece)
        if layer and _doubt(scene, layer) < DOUBTFUL and not _leftover(scene):
            return scene
        options = [option] if (option := self._best(scene, piece)) else []
        if layer:
            options.insert(
                0, Option(scene, layer, self._placer(scene, piece).penalty(layer.placement))
            )
        return cheapest(options).scene if options else scene

    def _best(self, scene: Scene, piece: int) -> Option | None:
        """Searches ever more widely, until the piece fits."""
        placer = self._placer(scene, piece)
        options: list[Option] = []
        if self._before.layer(piece):
            options = self._worthwhile([self._staying(placer)], placer.rest)
            if options and self._seen_to_stay(options[0]):
                return options[0]
        for search in (placer.on_top, placer.beneath):
            options += self._worthwhile(map(self._with_restacking, search()), placer.rest)
            if options and cheapest(options).clean and not _leftover(cheapest(options).scene):
                break
        for search in (placer.turned_over, placer.by_outline):
            if options and not self._fits_poorly(cheapest(options)):
                break
            options += self._worthwhile(map(self._with_restacking, search()), placer.rest)
        return cheapest(options) if options else None

    def _placer(self, scene: Scene, piece: int) -> Placer:
        old = self._before.layer(piece)
        pinned = old is not None and any(
            (upper := scene.layer(above)) and not self._has_moved(upper)
            for above in lying_on(self._before, old)
        )
        return Placer(scene.without(piece), self._last[piece], self._other_sides.get(piece), pinned)

    def _has_moved(self, layer: Layer) -> bool:
        return layer.placement.differs_from(self._last[layer.piece])

    def _staying(self, placer: Placer) -> Option:
        """At its old level: beneath whatever lay higher, or has been laid down since."""
        order = [layer.piece for layer in self._before.layers]
        lower = order[: order.index(placer.last.piece)]
        levels = [
            level + 1
            for level, layer in enumerate(placer.rest.layers)
            if layer.piece in lower and not self._has_moved(layer)
        ]
        option = placer.staying(self._before.layers[len(lower)], max(levels, default=0))
        if option.clean:
            return option
        return cheapest([option, self._with_restacking(placer.at_best_level(option.layer))])

    def _seen_to_stay(self, option: Option) -> bool:
        scene, layer = option.scene, option.layer
        return (
            self._vacated.get(layer.piece, 0) < VACATED
            and scene.shown(layer) > BURIED / 2
            and _doubt(scene, layer) < DOUBTFUL
        )

    def _fits_poorly(self, option: Option) -> bool:
        """Or is made to fit by hiding it, although it was seen to go."""
        scene, layer = option.scene, option.layer
        hidden = layer.piece in (*self._gone, *self._absent) and scene.shown(layer) < 0.6
        return hidden or _doubt(scene, layer) > POOR

    def _with_restacking(self, option: Option) -> Option:
        """A piece that a search finds where it was must clearly beat simply staying there."""
        if self._has_moved(option.layer):
            return option
        area = option.layer.placement.face.area
        return replace(option, penalty=option.penalty + RESTACK_COST * area)

    def _worthwhile(self, options: Iterable[Option], rest: Scene) -> list[Option]:
        def worthwhile(option: Option) -> bool:
            layer = option.layer
            gain = (rest.cost - option.cost) / layer.placement.face.area
            if layer.piece in self._absent or self._has_moved(layer):
                return gain > LEAST_GAIN and option.scene.misfit(layer) < HOPELESS
            return gain > -LEAST_GAIN / 2  # a buried piece explains nothing, yet is there

        return [option for option in options if worthwhile(option)]


def _doubt(scene: Scene, layer: Layer) -> float:
    if scene.wrong_print(layer):
        return 1.0
    return max(scene.misfit(layer), float(scene.unshown_rim(layer).mean()) / 3)


def _leftover(scene: Scene) -> bool:
    """Whether anything thicker than a shadow is unexplained."""
    return bool(blobs(opened(closed(scene.costs > MISFIT, 1), 2), LEAST_LEFTOVER_PX))
