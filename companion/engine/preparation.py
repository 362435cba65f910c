"""The camera's tasks outside a game: aiming it, metering the light and teaching the stamps."""

from companion.engine.events import Observation
from companion.engine.observer import Task

PREPARATION = "preparation"


class TableSeen(Observation, frozen=True):
    sheets: int = 0


class PreparationTask(Task, frozen=True):
    OBSERVER = PREPARATION
    ANSWER = TableSeen


class Aim(PreparationTask, frozen=True):
    JOB = "aim"


class Meter(PreparationTask, frozen=True):
    JOB = "meter"
    METERS_FIRST = True


class Teach(PreparationTask, frozen=True):
    JOB = "teach"
    METERS_FIRST = True


PREPARATION_TASKS = (Aim, Meter, Teach)
