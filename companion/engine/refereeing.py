"""How much Umpi referees in one game: the level that is set, less the calls that were dropped."""

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.engine.events import Event, Observation

_OVERRULES_BEFORE_OFFER = 2


class Level(StrEnum):
    EVERYTHING = "everything"
    COUNTS = "counts"  # only too many stamps or moves
    SCORE = "score"  # the camera is not used


class LevelSet(Observation, frozen=True):
    """The setting has changed. It is an observation because UNDO does not change settings back."""

    KIND = "level-set"
    level: Level


class CallDropped(Event, frozen=True):
    """The players want no more calls of this kind in this game."""

    KIND = "call-dropped"
    kind: str


REFEREEING_EVENTS = (LevelSet, CallDropped)


@dataclass(frozen=True)
class Refereeing:
    level: Level = Level.EVERYTHING
    dropped: frozenset[str] = frozenset()
    overruled: tuple[str, ...] = ()  # the kind of each call that was

    @property
    def uses_camera(self) -> bool:
        return self.level is not Level.SCORE

    def calls(self, kind: str, is_count: bool) -> bool:
        is_in_level = self.level is Level.EVERYTHING or (self.level is Level.COUNTS and is_count)
        return is_in_level and kind not in self.dropped

    def overrule(self, kind: str) -> "Refereeing":
        return replace(self, overruled=(*self.overruled, kind))

    def kind_to_offer(self, before: "Refereeing") -> str | None:
        """The kind to offer to drop, if it has just been overruled a second time, or a fourth."""
        if len(self.overruled) <= len(before.overruled):
            return None
        kind = self.overruled[-1]
        return None if self.overruled.count(kind) % _OVERRULES_BEFORE_OFFER else kind

    def after(self, event: LevelSet | CallDropped) -> "Refereeing":
        if isinstance(event, LevelSet):
            return replace(self, level=event.level)
        return replace(self, dropped=self.dropped | {event.kind})
