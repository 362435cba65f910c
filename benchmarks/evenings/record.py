"""What one simulated game leaves behind."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from companion.games.ink_it.fouls import LETTER, MAYBE_OVER_LIMIT
from companion.games.shape_it.moves import MISSING
from vision.sheets.results import SheetFoul

# Every other call is an accusation.
QUESTIONS = (MAYBE_OVER_LIMIT, LETTER, SheetFoul.SMEAR, SheetFoul.FOREIGN_MARK, MISSING)


class Outcome(StrEnum):
    FALSE_CALL = "false-call"
    CALLED = "called"
    DOUBTED = "doubted"  # a foul was not called, but Umpi said that it could not check there
    MISSED = "missed"
    NEEDLESS_SCREEN = "needless-screen"
    WRONG_COUNT = "wrong-count"
    STUCK = "stuck"
    UNPRESSED = "unpressed"  # a life or a phase changed without a press
    FAILED_CHECK = "failed-check"


@dataclass(frozen=True)
class Incident:
    outcome: Outcome
    kind: str  # of call, foul or screen
    moment_s: float  # on the game's clock
    after: str  # what last happened at the table
    picture: str | None  # a file's name


class Turn(NamedTuple):
    old_sheets: str  # what became of the last turn's
    stops: list[str]  # the false calls and the screens that held it up for no good reason


class Delay(NamedTuple):
    """From the hands' leaving to the screen."""

    waited_s: float  # on the virtual clock, where work takes no time
    worked_s: float  # Umpi's CPU time meanwhile


@dataclass
class GameRecord:
    game: str
    seed: int
    is_fair: bool
    is_set_up: bool = True  # the stamps, or all seven pieces, were learnt
    incidents: list[Incident] = field(default_factory=list)
    counts_right: list[bool] = field(default_factory=list)  # on the screen, as each round ended
    turns: list[Turn] = field(default_factory=list)  # of Ink It
    reading_delays: list[Delay] = field(default_factory=list)
    call_delays: list[Delay] = field(default_factory=list)
    cpu_s: float = 0  # drawing the frames included

    @property
    def name(self) -> str:
        return f"{self.game}-{'fair' if self.is_fair else 'fouls'}-{self.seed}"

    def kinds(self, outcome: Outcome) -> list[str]:
        return [incident.kind for incident in self.incidents if incident.outcome is outcome]
