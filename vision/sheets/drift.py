"""Follows the inks through a game, as pads dry out and pick up each other's colours."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from vision.sheets.ink.inks import ALIKE_DEGREES, INK_OF, Absorbance, degrees_between
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.probability import VERY_LIKELY
from vision.sheets.kit import Kit
from vision.sheets.results import Ink, Sheet
from vision.types import Array

_RATE = 0.3  # how far an ink moves towards its colour on one sheet: a lamp's tint averages out
_LEAST_CLEAR = 0.4  # the share of an impression that must show its own colour alone
_MISSES_TO_GIVE_UP = 3  # sheets in a row; fewer may be real fouls


@dataclass(frozen=True)
class FollowedKit:
    """A kit with its inks as they are now. The stored kit is never changed."""

    kit: Kit
    misses: Mapping[Ink, int] = field(default_factory=dict)  # sheets since each was last followed

    @property
    def drifted(self) -> tuple[Ink, ...]:
        """The inks that cannot be followed, and need teaching again."""
        return tuple(ink for ink in Ink if self.misses.get(ink, 0) >= _MISSES_TO_GIVE_UP)

    def after(self, judged: Judgement, sheet: Sheet) -> "FollowedKit":
        """Once a new sheet has been read. Only a sure one with no foul moves an ink."""
        inks, misses = dict(self.kit.inks), dict(self.misses)
        plain = [
            each
            for each, answers in judged.candidates.items()
            if answers.real > VERY_LIKELY and each.clear > _LEAST_CLEAR
        ]
        for ink in Ink:
            seen = [each for each in plain if INK_OF[each.shape.stamp] is ink]
            if not seen:
                continue
            own = [each.colour for each in seen if self._is_still(ink, each.colour)]
            misses[ink] = 0 if own else misses.get(ink, 0) + 1
            if own and sheet.sure and not sheet.fouls:
                inks[ink] = _moved(inks[ink], towards=max(own, key=np.sum))
        return FollowedKit(replace(self.kit, inks=inks), misses)

    def _is_still(self, ink: Ink, colour: Array) -> bool:
        """Whether a colour is that ink's, and could not be taken for another's."""
        degrees = {each: degrees_between(colour, np.array(self.kit.inks[each])) for each in Ink}
        from_own = degrees.pop(ink)
        from_others = min(degrees.values())
        is_unchanged = from_own < ALIKE_DEGREES / 4  # two pads may have been taught alike
        return is_unchanged or from_others > max(from_own, ALIKE_DEGREES)


def _moved(ink: Absorbance, towards: Array) -> Absorbance:
    blue, green, red = np.clip(ink + _RATE * (towards - ink), 0, 1).tolist()
    return blue, green, red
