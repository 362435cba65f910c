"""Explains a new picture by the fewest changes to the last scene.

Pieces that have left their places are lifted, and laid down again one by one where they explain
most. Any piece that is then still in doubt gets one more search, with the others in place.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.masks import area_of, grown
from vision.pieces.arrangement import MISFIT, SLIVER, Arrangement, Layer
from vision.pieces.faces import Face, unlike_prints
from vision.pieces.fitting import toned
from vision.pieces.placement import Placement
from vision.pieces.placing import CLEAN_RIM, MOST_SPILL, Laying, Placer, cheapest, seen_face
from vision.types import Mask

# Shares of what shows of a piece.
DISTURBED = 0.02  # has changed, so that the piece is looked at
VACATED = 0.025  # now looks like what lay beneath, as after a nudge
GONE = 0.3  # looks like what lay beneath, as after a move
DOUBTFUL = 0.1  # does not look like the piece
POOR = 0.22  # is so unlike the piece that it may have been turned over
HOPELESS = 0.4
# Shares of a piece's area.
LEAST_GAIN = 0.08  # that a piece must explain to count as found
BURIED = 0.15  # with less showing, it may have been drawn out unseen
WHOLE = 0.9

LOST_RIM = 0.5  # share of a rim that does not show: the piece is not there
PRINT_PX = 6  # no part of a print is further than this from a change of colour
UPHEAVAL = 3  # with so many gone at once, a piece may seem to stay because its like took its place


class Explainer:
    """`before` is the last scene over the new picture, and `absent` the pieces not in it."""

    def __init__(
        self, before: Arrangement, absent: Sequence[Placement], other_sides: Mapping[int, Face]
    ) -> None:
        self._before, self._other_sides = before, other_sides
        self._absent = [placement.piece for placement in absent]
        self._last = {p.piece: p for p in (*(layer.placement for layer in before.layers), *absent)}
        self._vacated = {
            layer.piece: self._vacated_share(layer)
            for layer in before.layers
            if self._share(layer, layer.changed) > DISTURBED
        }
        self._gone = [piece for piece, share in self._vacated.items() if share > GONE]
        if len(self._gone) >= UPHEAVAL:
            self._gone = list(self._vacated)

    def explain(self) -> Arrangement:
        scene = self._before.without(*self._gone)
        stirred = [piece for piece in self._vacated if piece not in self._gone]
        for piece in stirred:
            scene = self._relit(scene, piece)
        scene = self._with_laid_down(scene)
        for piece in stirred:
            if self._vacated[piece] > VACATED:
                scene = self._placer(scene, piece).staying().scene

        # A piece that was the only one to go has had its search.
        suspects = stirred + (self._gone if len(self._gone) > 1 else [])
        suspects.sort(key=lambda piece: -self._vacated[piece])
        suspects += self._never_sure() if scene.has_leftover else []
        for piece in dict.fromkeys(suspects):
            layer = scene.layer(piece)
            if layer and self._is_turned_in_vain(scene, layer):
                layer = None
            if layer is None or _doubt(scene, layer) > DOUBTFUL or scene.has_leftover:
                held = [self._placer(scene, piece).holding(scene, layer)] if layer else []
                options = held + self._search(scene, piece)
                scene = cheapest(options).scene if options else scene
        return scene

    def _is_turned_in_vain(self, scene: Arrangement, layer: Layer) -> bool:
        """What passed for a new print may have been a piece that has been laid on it since."""
        placement, last = layer.placement, self._last[layer.piece]
        is_new_side = placement.flipped != last.flipped and placement.face.colours is None
        return is_new_side and not unlike_prints(
            seen_face(scene, layer).contrast, last.face.contrast
        )

    def _never_sure(self) -> list[int]:
        """The pieces that could be elsewhere with no change in their places: a buried one, or one
        that was fitted to something else."""
        before = self._before
        return [
            layer.piece
            for layer in before.layers
            if layer.piece not in self._vacated
            and (
                before.shown(layer) < BURIED
                or before.share(layer, replace(layer, change=None).cost > MISFIT) > DOUBTFUL
                or before.unshown_rim(layer) > CLEAN_RIM
            )
        ]

    def _with_laid_down(self, scene: Arrangement) -> Arrangement:
        """A clean fit goes down at once, and the large are tried first so that a small piece takes
        no large one's place. Without a clean fit, the one that explains most goes down."""
        waiting = sorted(self._gone, key=lambda piece: -self._last[piece].face.area) + self._absent
        while waiting and (waiting[0] in self._gone or scene.has_leftover):
            options: list[Laying] = []
            for piece in waiting:
                options += self._search(scene, piece)
                if options and options[-1].is_clean:
                    break
            if not options:
                break
            chosen = min(options, key=lambda option: (not option.is_clean, option.cost))
            scene = chosen.scene
            waiting.remove(chosen.layer.piece)
        return scene

    def _search(self, scene: Arrangement, piece: int) -> list[Laying]:
        """The best place for a piece, as a list of one or none. It stops at a clean fit."""
        placer, options = self._placer(scene, piece), []
        may_stay = piece not in self._absent and self._vacated.get(piece, 0) < 2 * GONE
        for option in placer.options(may_stay, self._may_show_new_face(scene, piece)):
            if self._is_worthwhile(option, placer):
                options.append(option)
                if self._settles(cheapest(options), placer):
                    break
        return [cheapest(options)] if options else []

    def _settles(self, option: Laying, placer: Placer) -> bool:
        """A piece that fits a part of something larger may belong elsewhere."""
        scene, layer = option.scene, option.layer
        if not placer.has_moved(layer):
            is_unmoved = self._vacated.get(layer.piece, 0) < VACATED
            return (
                is_unmoved and scene.shown(layer) > BURIED / 2 and _doubt(scene, layer) < DOUBTFUL
            )
        return option.is_clean and not (scene.spill(layer) > 0.1 and scene.has_leftover)

    def _is_worthwhile(self, option: Laying, placer: Placer) -> bool:
        scene, layer = option.scene, option.layer
        gain = (placer.rest.cost - option.cost) / layer.placement.face.area
        if layer.piece not in self._absent and not placer.has_moved(layer):
            return gain > -LEAST_GAIN / 2  # a buried piece explains nothing, yet is there
        if scene.unshown_rim(layer) > LOST_RIM:
            return False
        if layer.piece in self._gone:  # it must be somewhere, if only on a pile of its colour
            whole = scene.shown(layer) > WHOLE and _doubt(scene, layer) < DOUBTFUL
            least = 0 if whole and layer.placement.face.colours is not None else LEAST_GAIN
            return scene.misfit(layer) < HOPELESS and gain > least
        if layer.piece not in (*self._absent, *self._vacated) and scene.shown(layer) < WHOLE:
            return False  # a piece that was drawn out unseen is not hidden again at once
        # Nothing says that it has moved, so a card or a hand must not pass for it.
        shows_print = option.is_clean and seen_face(scene, layer).patterned
        is_distinct = shows_print or scene.spill(layer) < MOST_SPILL
        return scene.misfit(layer) < POOR and gain > LEAST_GAIN and is_distinct

    def _may_show_new_face(self, scene: Arrangement, piece: int) -> bool:
        """Something laid on a piece changes a part of it; turning it over changes it throughout."""
        old = self._before.layer(piece)
        if old is None or piece in self._gone:
            return True
        changed = grown(old.changed, PRINT_PX) & self._before.on_top(old)
        return self._share(old, changed) > 0.8 and all(map(scene.layer, self._gone))

    def _share(self, layer: Layer, flags: Mask) -> float:
        showed = area_of(self._before.on_top(layer))
        return area_of(flags) / max(showed, SLIVER * layer.placement.face.area)

    def _vacated_share(self, layer: Layer) -> float:
        beneath = self._before.without(layer.piece).costs_within(layer.box)
        return self._share(layer, layer.changed & (beneath < np.minimum(layer.cost, 0.5)))

    def _relit(self, scene: Arrangement, piece: int) -> Arrangement:
        """With the piece's tone brought up to date, if that is all that has changed."""
        (layer,) = (layer for layer in scene.layers if layer.piece == piece)
        visible = scene.visible(layer)
        relit = toned(layer, visible)
        better = np.sum((relit.cost - layer.cost)[visible]) < 0
        whole = scene.share(layer, relit.cost > MISFIT) < DOUBTFUL
        return scene.replacing(relit) if better and whole else scene

    def _placer(self, scene: Arrangement, piece: int) -> Placer:
        return Placer(
            scene.without(piece), self._before, self._last, piece, self._other_sides.get(piece)
        )


def _doubt(scene: Arrangement, layer: Layer) -> float:
    if scene.wrong_print(layer):
        return 1.0
    return max(scene.misfit(layer), scene.unshown_rim(layer) / 3)
