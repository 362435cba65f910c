"""Looks that prepare for play: aiming the camera and teaching the stamps."""

from companion.eyes.sight import Preferences, Sight
from companion.referee.match import Task
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.types import Picture

PREPARATION = "preparation"
AIM = Task(PREPARATION, "aim")
METER = Task(PREPARATION, "meter", remeter=True)
TEACH = Task(PREPARATION, "teach", remeter=True)


def prepare(picture: Picture, task: Task, preferences: Preferences) -> Sight:
    if task.job != TEACH.job:
        reading = read_sheets(picture, preferences.kit)
        facts = None if reading.problem else {"sheets": len(reading.sheets)}
        return Sight(facts, reading.problem, reading)
    try:
        return Sight({}, kit_on_offer=learn_kit(picture))
    except LearnError as error:
        return Sight(trouble=error.problem or error.reason)
