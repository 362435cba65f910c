"""Looks that prepare for play: aiming the camera and teaching the stamps."""

from companion.engine.observer import Reading, ReadOptions
from companion.engine.referee import Task
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.types import Picture

PREPARATION = "preparation"
AIM = Task(PREPARATION, "aim")
METER = Task(PREPARATION, "meter", remeter=True)
TEACH = Task(PREPARATION, "teach", remeter=True)


def prepare(picture: Picture, task: Task, options: ReadOptions) -> Reading:
    if task.job != TEACH.job:
        result = read_sheets(picture, options.kit)
        facts = None if result.problem else {"sheets": len(result.sheets)}
        return Reading(facts, result.problem, result)
    try:
        return Reading({}, kit_on_offer=learn_kit(picture))
    except LearnError as error:
        return Reading(trouble=error.problem or error.reason)
