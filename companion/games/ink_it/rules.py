"""The rules of Ink It!"""

from dataclasses import dataclass, replace
from enum import StrEnum

PLAYERS = range(2, 17)
DECOYS = (0, 1, 2)
TURNS = 5
_MOST_SHEETS = 7
_DRAWINGS_EACH = {2: 3, 3: 2}  # by number of players; otherwise one


class TurnPhase(StrEnum):
    DRAWING = "drawing"
    PAIRING = "pairing"
    REVEAL = "reveal"
    LONE_ERROR = "lone-error"  # without decoys one error cannot happen, so ask once
    WON = "won"
    LOST = "lost"


def limit_in(turn: int) -> int:
    return TURNS + 1 - turn


def suggested_decoys(players: int, first_game: bool) -> int:
    return 0 if first_game and players > 3 else 2


@dataclass(frozen=True)
class InkIt:
    """A step that the phase does not allow changes nothing."""

    players: int
    decoys: int = 0
    extra_life: bool = False
    foul_costs_life: bool = False
    turn: int = 1
    phase: TurnPhase = TurnPhase.DRAWING
    turn_errors: int = 0
    lives_lost: int = 0

    def __post_init__(self) -> None:
        if self.players not in PLAYERS or self.decoys not in DECOYS:
            raise ValueError(f"no game for {self.players} players and {self.decoys} decoys")

    @property
    def limit(self) -> int:
        return limit_in(self.turn)

    @property
    def captain_count(self) -> int:
        return 1 if self.players < 8 else max(2, self.players - _MOST_SHEETS)

    @property
    def captains(self) -> tuple[int, ...]:
        """Seats, counted leftwards from 0 for the first captain."""
        first = (self.turn - 1) * self.captain_count
        return tuple((first + step) % self.players for step in range(self.captain_count))

    @property
    def drawings_each(self) -> int:
        return _DRAWINGS_EACH.get(self.players, 1)

    @property
    def sheets_expected(self) -> int:
        return (self.players - self.captain_count) * self.drawings_each

    @property
    def starting_lives(self) -> int:
        return self.players + self.extra_life

    @property
    def lives(self) -> int:
        return self.starting_lives - self.lives_lost

    @property
    def is_over(self) -> bool:
        return self.phase in (TurnPhase.WON, TurnPhase.LOST)

    def end_drawing(self) -> "InkIt":
        return replace(self, phase=TurnPhase.PAIRING) if self.phase is TurnPhase.DRAWING else self

    def end_pairing(self) -> "InkIt":
        return replace(self, phase=TurnPhase.REVEAL) if self.phase is TurnPhase.PAIRING else self

    def add_error(self) -> "InkIt":
        is_revealing = self.phase in (TurnPhase.REVEAL, TurnPhase.LONE_ERROR)
        if not is_revealing or self.turn_errors == self.sheets_expected:
            return self
        return replace(self, phase=TurnPhase.REVEAL, turn_errors=self.turn_errors + 1)._lose_life()

    def end_reveal(self) -> "InkIt":
        if self.phase not in (TurnPhase.REVEAL, TurnPhase.LONE_ERROR):
            return self
        if self.phase is TurnPhase.REVEAL and self.turn_errors == 1 and not self.decoys:
            return replace(self, phase=TurnPhase.LONE_ERROR)
        if self.turn == TURNS:
            return replace(self, phase=TurnPhase.WON)
        return replace(self, phase=TurnPhase.DRAWING, turn=self.turn + 1, turn_errors=0)

    def go_to(self, turn: int) -> "InkIt":
        """To the drawing of any turn. Lives stay as they are."""
        if self.is_over or not 1 <= turn <= TURNS:
            return self
        return replace(self, phase=TurnPhase.DRAWING, turn=turn, turn_errors=0)

    def uphold_foul(self) -> "InkIt":
        is_before_reveal = self.phase in (TurnPhase.DRAWING, TurnPhase.PAIRING)
        return self._lose_life() if self.foul_costs_life and is_before_reveal else self

    def _lose_life(self) -> "InkIt":
        phase = self.phase if self.lives > 1 else TurnPhase.LOST
        return replace(self, lives_lost=self.lives_lost + 1, phase=phase)
