"""Reads pictures outside a game: to aim the camera, and to teach the stamps."""

from companion.engine.observer import Reading, ReadOptions
from companion.engine.preparation import PreparationTask, TableSeen, Teach
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.types import Picture


def read_for_preparation(
    picture: Picture, task: PreparationTask, options: ReadOptions
) -> Reading[TableSeen]:
    if not isinstance(task, Teach):
        result = read_sheets(picture, options.kit)
        seen = None if result.problem else TableSeen(len(result.sheets))
        return Reading(seen, result.problem, result)
    try:
        return Reading(TableSeen(1), kit_on_offer=learn_kit(picture))
    except LearnError as error:
        trouble = error.problem or error.reason
        return Reading(trouble=trouble, kit_on_offer=error.kit, replaced_ink=error.stamp)
