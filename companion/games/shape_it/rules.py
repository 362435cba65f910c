"""The rules of Shape it."""

from dataclasses import dataclass, replace
from enum import StrEnum

PLAYERS = range(2, 8)
PIECES = 7
CARDS_TO_WIN = 5
TOKENS = 5


class Mode(StrEnum):
    NORMAL = "normal"
    HARD = "hard"
    SUDDEN_DEATH = "sudden-death"


class Deck(StrEnum):
    GREEN = "green"
    PINK = "pink"
    ORANGE = "orange"


class RoundPhase(StrEnum):
    MOVING = "moving"
    GUESS = "guess"
    OVER = "over"


_LIVES = {Mode.NORMAL: 3, Mode.HARD: 2, Mode.SUDDEN_DEATH: 1}


@dataclass(frozen=True)
class ShapeIt:
    """A step that the phase or the tokens do not allow changes nothing."""

    players: int
    mode: Mode = Mode.NORMAL
    phase: RoundPhase = RoundPhase.MOVING
    round: int = 1
    cards: int = 0
    lives_lost: int = 0
    silences_spent: int = 0
    extra_moves_spent: int = 0
    extra_moves_this_round: int = 0

    def __post_init__(self) -> None:
        if self.players not in PLAYERS:
            raise ValueError(f"no game for {self.players} players")

    @property
    def deck(self) -> Deck:
        return tuple(Deck)[(self.round - 1) % len(Deck)]

    @property
    def starting_lives(self) -> int:
        return _LIVES[self.mode]

    @property
    def lives(self) -> int:
        return self.starting_lives - self.lives_lost

    @property
    def silences(self) -> int:
        return self.players - PLAYERS[0] - self.silences_spent

    @property
    def extra_moves(self) -> int:
        return TOKENS - (self.players - PLAYERS[0]) - self.extra_moves_spent

    @property
    def moves_allowed(self) -> int:
        return self.players + self.extra_moves_this_round

    @property
    def is_won(self) -> bool:
        return self.cards >= CARDS_TO_WIN

    def spend_silence(self) -> "ShapeIt":
        if self.phase is RoundPhase.OVER or not self.silences:
            return self
        return replace(self, silences_spent=self.silences_spent + 1)

    def spend_extra_move(self) -> "ShapeIt":
        """Spent just before the guess, it reopens the moving, since that is what it buys."""
        if self.phase is RoundPhase.OVER or not self.extra_moves:
            return self
        return replace(
            self,
            phase=RoundPhase.MOVING,
            extra_moves_spent=self.extra_moves_spent + 1,
            extra_moves_this_round=self.extra_moves_this_round + 1,
        )

    def end_moving(self) -> "ShapeIt":
        return replace(self, phase=RoundPhase.GUESS) if self.phase is RoundPhase.MOVING else self

    def guess(self, same_word: bool) -> "ShapeIt":
        if self.phase is not RoundPhase.GUESS:
            return self
        game = replace(
            self, cards=self.cards + same_word, lives_lost=self.lives_lost + (not same_word)
        )
        if not game.lives or (game.is_won and game.mode is not Mode.SUDDEN_DEATH):
            return replace(game, phase=RoundPhase.OVER)
        return replace(
            game, phase=RoundPhase.MOVING, round=game.round + 1, extra_moves_this_round=0
        )
