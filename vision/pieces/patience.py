"""Keeps something that stays on the table from blocking the reading for ever."""

from vision.masks import area_of
from vision.pieces.sighting import Sighting
from vision.table.empty import CHANGED
from vision.types import Colours, Mask

# How many pictures in a row a thing that does not stir may block.
BESIDE_THE_PIECES = 1
OVER_A_PIECE = 4
STIRRED_PX = 400  # about a fingertip


class Patience:
    """Counts the refusals since the last picture that had no hand in it."""

    def __init__(self) -> None:
        self._blocked: Colours | None = None  # the excess of the last view that was refused
        self._refusals = 0
        self._said_lost = False

    def waits_for(self, thing: Mask, sighting: Sighting) -> bool:
        """Whether to refuse this picture for a thing that may be a hand."""
        earlier, self._blocked = self._blocked, sighting.view.excess
        self._refusals += 1
        if earlier is not None:
            changed = sighting.view.change_since(earlier) > CHANGED
            if area_of(thing & changed) > STIRRED_PX:
                self._refusals = 1
        over_a_piece = (thing & sighting.memory.covered).any()
        return self._refusals <= (OVER_A_PIECE if over_a_piece else BESIDE_THE_PIECES)

    def waits_for_lost_piece(self) -> bool:
        """Only once."""
        said, self._said_lost = self._said_lost, True
        return not said
