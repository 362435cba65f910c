"""What a sheet can be, and what moves it on. Sheets are known only by their numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto


class Standing(Enum):
    UNSEEN = auto()
    NEW = auto()  # one of this turn's drawings: it is counted, and its fouls are called
    DOUBTFUL = auto()  # it may be old: it is asked about, but only if a drawing is lacking
    VOID = auto()  # a call on it was upheld, so its drawing is lacking
    OLD = auto()  # it is neither counted nor called


class SheetStep(Enum):
    FIRST_SEEN = auto()
    FIRST_SEEN_IN_DOUBT = auto()  # it may be an old one, or it came between two turns' drawing
    SAID_NEW = auto()
    SAID_OLD = auto()
    UPHELD = auto()
    TURN_ENDED = auto()
    TURN_SET = auto()  # the players went to another turn, which the sheet may belong to


# Any other step leaves a sheet as it is. Moving it, hiding it or taking it away is no step.
NEXT_STANDING = {
    (Standing.UNSEEN, SheetStep.FIRST_SEEN): Standing.NEW,
    (Standing.UNSEEN, SheetStep.FIRST_SEEN_IN_DOUBT): Standing.DOUBTFUL,
    (Standing.NEW, SheetStep.UPHELD): Standing.VOID,
    (Standing.NEW, SheetStep.TURN_ENDED): Standing.OLD,
    (Standing.NEW, SheetStep.TURN_SET): Standing.DOUBTFUL,
    (Standing.DOUBTFUL, SheetStep.SAID_NEW): Standing.NEW,
    (Standing.DOUBTFUL, SheetStep.SAID_OLD): Standing.OLD,
    (Standing.DOUBTFUL, SheetStep.UPHELD): Standing.VOID,
    (Standing.DOUBTFUL, SheetStep.TURN_ENDED): Standing.OLD,
    (Standing.VOID, SheetStep.TURN_ENDED): Standing.OLD,
    (Standing.VOID, SheetStep.TURN_SET): Standing.OLD,
}


@dataclass(frozen=True)
class SheetRecord:
    turn: int  # that it belongs to. After an UNDO, this may be a turn still to come
    standing: Standing = Standing.UNSEEN
    settled: Mapping[str, int] = field(default_factory=dict)  # by foul: the extent already ruled on

    def after(self, step: SheetStep) -> "SheetRecord":
        return replace(self, standing=NEXT_STANDING.get((self.standing, step), self.standing))

    def settling(self, foul: str, extent: int) -> "SheetRecord":
        """That foul is not called again unless it grows."""
        return replace(self, settled={**self.settled, foul: extent})
