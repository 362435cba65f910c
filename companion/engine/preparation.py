"""The camera's tasks outside a game: aiming it, metering the light and teaching a kit."""

from msgspec import field

from companion.engine.events import Observation
from companion.engine.observer import Task

PREPARATION = "preparation"


class TableSeen(Observation, frozen=True):
    things: int = field(default=0, name="sheets")
    is_too_low: bool = False  # a whole game's things would hardly fit in the picture


class PreparationTask(Task, frozen=True):
    OBSERVER = PREPARATION
    ANSWER = TableSeen

    game: str = ""  # whose `Teaching` reads it. With none, the first game that has one


class Aim(PreparationTask, frozen=True):
    JOB = "aim"


class Meter(PreparationTask, frozen=True):
    JOB = "meter"
    METERS_FIRST = True


class Teach(PreparationTask, frozen=True):
    JOB = "teach"
    METERS_FIRST = True


PREPARATION_TASKS = (Aim, Meter, Teach)
