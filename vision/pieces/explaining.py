"""Explains a new picture by the fewest changes to the last scene.

Pieces that have left their places are lifted and laid down again where they explain most.
Whatever is still in doubt after that gets a second, wider search.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.masks import area_of, grown
from vision.pieces.faces import Face
from vision.pieces.fitting import toned
from vision.pieces.placement import Placement
from vision.pieces.placing import MOST_SPILL, Option, Placer, cheapest
from vision.pieces.scene import MISFIT, SLIVER, Layer, Scene, overlap
from vision.pieces.stacking import lying_on
from vision.types import Mask

# Shares of what shows of a piece.
DISTURBED = 0.02  # has changed, so that the piece is looked at
VACATED = 0.025  # now looks like what lay beneath, as after a nudge
GONE = 0.3  # the same, after a move
FAR_GONE = 0.6  # the same, beyond any doubt
DOUBTFUL = 0.1  # does not look like the piece
POOR = 0.22  # the same, so that it may have been turned over
HOPELESS = 0.4
# Shares of a piece's area.
LEAST_GAIN = 0.08  # that a piece must explain to count as found
RESTACK_COST = 0.05  # of lifting a piece and laying it back where it was
BURIED = 0.15  # with less showing, it may have been drawn out unseen

LOST_RIM = 0.5  # share of a rim that does not show: the piece is not there
PRINT_PX = 6  # no part of a print is further than this from a change of colour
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
        if self._absent and scene.has_leftover:
            scene = self._with_laid_down(scene, self._absent)
        for piece in stirred:
            if self._vacated[piece] > VACATED:
                scene = self._staying(self._placer(scene, piece)).scene

        # A piece that was the only one to go has had its search.
        for piece in self._in_doubt(scene, stirred + (self._gone if len(self._gone) > 1 else [])):
            if self._unsettled(scene, piece):
                scene = self._improved(scene, piece, self._best(scene, piece))
        return self._with_new_faces(scene, [*self._gone, *self._absent, *stirred])

    def _with_new_faces(self, scene: Scene, suspects: list[int]) -> Scene:
        """The best fit goes first, since an unseen face may pass for any thing of its size."""
        options = {
            piece: option
            for piece in suspects
            if self._may_show_new_face(scene, piece)
            and (option := self._best_new_face(scene, piece))
        }
        for rank, piece in enumerate(sorted(options, key=lambda piece: options[piece].cost)):
            option = self._best_new_face(scene, piece) if rank else options[piece]
            scene = self._improved(scene, piece, option)
        return scene

    def _share(self, layer: Layer, flags: Mask) -> float:
        showed = area_of(self._before.on_top(layer))
        return area_of(flags) / max(showed, SLIVER * layer.placement.face.area)

    def _vacated_share(self, layer: Layer) -> float:
        beneath = self._before.without(layer.piece).costs_within(layer.box)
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
        for piece in list(waiting) if len(waiting) > 1 else ():
            options = self._worthwhile(self._placer(scene, piece).on_top(), scene)
            if options and options[0].clean:
                scene = options[0].scene
                waiting.remove(piece)
        return self._with_best_first(scene, waiting)

    def _with_best_first(self, scene: Scene, pieces: Iterable[int]) -> Scene:
        options = {piece: self._best(scene, piece) for piece in pieces}
        while found := [option for option in options.values() if option]:
            chosen = min(found, key=lambda option: (not option.clean, option.cost))
            scene = chosen.scene
            del options[chosen.layer.piece]
            for piece, option in options.items():
                moved = option and self._has_moved(option.layer)
                if option and moved and not overlap(option.layer, chosen.layer).any():
                    options[piece] = self._placer(scene, piece).at_best_level(option.layer)
                else:
                    options[piece] = self._best(scene, piece)
        return scene

    def _in_doubt(self, scene: Scene, suspects: list[int]) -> list[int]:
        """Those that left most room first, and last those that could have left unseen."""
        buried = [x.piece for x in self._before.layers if self._before.shown(x) < BURIED]
        suspects = sorted(suspects, key=lambda piece: -self._vacated[piece])
        return suspects + [piece for piece in buried if piece not in self._vacated]

    def _unsettled(self, scene: Scene, piece: int) -> bool:
        layer = scene.layer(piece)
        return layer is None or _doubt(scene, layer) > DOUBTFUL or scene.has_leftover

    def _improved(self, scene: Scene, piece: int, option: Option | None) -> Scene:
        layer = scene.layer(piece)
        if option and layer:
            held = Option(scene, layer, self._placer(scene, piece).penalty(layer.placement))
            return cheapest([held, option]).scene
        return option.scene if option else scene

    def _best(self, scene: Scene, piece: int) -> Option | None:
        """Searches ever more widely, until the piece fits."""
        placer = self._placer(scene, piece)
        options: list[Option] = []
        if self._before.layer(piece) and self._vacated.get(piece, 0) < FAR_GONE:
            options = self._worthwhile([self._staying(placer)], placer.rest)
            if options and self._seen_to_stay(options[0]):
                return options[0]
        for search in (placer.on_top, placer.beneath):
            options += self._worthwhile(map(self._with_restacking, search()), placer.rest)
            if options and cheapest(options).clean and not _leftover_beside(cheapest(options)):
                break
        return cheapest(options) if options else None

    def _may_show_new_face(self, scene: Scene, piece: int) -> bool:
        """Whether a piece fits so poorly that it may have been turned over."""
        layer, old = scene.layer(piece), self._before.layer(piece)
        if layer is None:
            return piece in self._gone or scene.has_leftover
        if old is None or piece in self._gone:  # it may have been made to fit by hiding it
            return scene.shown(layer) < 0.6 or _doubt(scene, layer) > POOR
        if _doubt(scene, layer) < POOR or not all(scene.layer(gone) for gone in self._gone):
            return False
        # Something laid on a piece changes a part of it; turning it over changes it throughout.
        return self._share(old, grown(old.changed, PRINT_PX) & self._before.on_top(old)) > 0.8

    def _best_new_face(self, scene: Scene, piece: int) -> Option | None:
        placer = self._placer(scene, piece)
        options = self._worthwhile(placer.turned_over(), placer.rest)
        options = options or self._worthwhile(placer.by_outline(), placer.rest)
        return cheapest(options) if options else None

    def _placer(self, scene: Scene, piece: int) -> Placer:
        old = self._before.layer(piece)
        above = lying_on(self._before, old) if old else ()
        unmoved = {layer.piece for layer in scene.layers if not self._has_moved(layer)}
        return Placer(
            scene.without(piece),
            self._last[piece],
            self._other_sides.get(piece),
            pinned=not unmoved.isdisjoint(above),
            lower=frozenset(unmoved.difference(above)),
        )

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

    def _with_restacking(self, option: Option) -> Option:
        """A piece that a search finds where it was must clearly beat simply staying there."""
        if self._has_moved(option.layer):
            return option
        area = option.layer.placement.face.area
        return replace(option, penalty=option.penalty + RESTACK_COST * area)

    def _worthwhile(self, options: Iterable[Option], rest: Scene) -> list[Option]:
        return [option for option in options if self._is_worthwhile(option, rest)]

    def _is_worthwhile(self, option: Option, rest: Scene) -> bool:
        scene, layer = option.scene, option.layer
        gain = (rest.cost - option.cost) / layer.placement.face.area
        if layer.piece not in self._absent and not self._has_moved(layer):
            return gain > -LEAST_GAIN / 2  # a buried piece explains nothing, yet is there
        if layer.piece in self._gone:  # it must be somewhere, if only on a pile of its colour
            fits = scene.misfit(layer) < HOPELESS and scene.unshown_rim(layer) < LOST_RIM
            whole = scene.shown(layer) > 0.9 and _doubt(scene, layer) < DOUBTFUL
            return fits and gain > (0 if whole else LEAST_GAIN)
        # Nothing says that it has moved, so a card or a hand must not pass for it.
        fits = scene.misfit(layer) < POOR and scene.unshown_rim(layer) < LOST_RIM
        return fits and gain > LEAST_GAIN and scene.spill(layer) < MOST_SPILL


def _doubt(scene: Scene, layer: Layer) -> float:
    if scene.wrong_print(layer):
        return 1.0
    return max(scene.misfit(layer), scene.unshown_rim(layer) / 3)


def _leftover_beside(option: Option) -> bool:
    """A piece that fits part of something larger may belong elsewhere."""
    return option.scene.spill(option.layer) > 0.1 and option.scene.has_leftover
