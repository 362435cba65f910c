"""Teaches Umpi the stamps, and says when they should be kept or taught again."""

from functools import partial

import cv2
import numpy as np

from companion.engine.observer import KitAdvice, Reading
from companion.engine.preparation import TableSeen
from companion.engine.teaching import Teaching
from companion.games.ink_it import teaching_screens as screens
from companion.games.ink_it.kit_file import load_kit
from vision.sheets.kit import Kit, KitError
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import Ink
from vision.types import Picture

# Seven sheets laid loosely, four by two with gaps and a margin, take the room of about fourteen.
_LEAST_ROOM_SHEETS = 14


def advice_in_play(worked_out: Kit | None, drifted: tuple[Ink, ...]) -> KitAdvice | None:
    if worked_out:
        return KitAdvice(lambda say, _: screens.keep_stamps_view(say), worked_out)
    return KitAdvice(partial(screens.drifted_ink_view, drifted[0])) if drifted else None


def _learn(picture: Picture) -> Reading[TableSeen]:
    try:
        return Reading(TableSeen(1), kit=learn_kit(picture))
    except LearnError as error:
        stamp, trouble = error.stamp, error.problem or error.reason
        if stamp is None:
            return Reading(trouble=trouble)
        advice = KitAdvice(lambda say, _: screens.replaced_ink_view(stamp, say), error.kit)
        return Reading(trouble=trouble, advice=advice)


def _survey(picture: Picture, kit: Kit | None) -> Reading[TableSeen]:
    result = read_sheets(picture, kit)
    if result.problem:
        return Reading(trouble=result.problem, outlines=())
    outlines = tuple(sheet.corners for sheet in result.sheets)
    areas = [cv2.contourArea(np.array(corners, np.float32)) for corners in outlines]
    is_too_low = bool(areas and picture[..., 0].size < _LEAST_ROOM_SHEETS * np.median(areas))
    return Reading(TableSeen(len(outlines), is_too_low), outlines=outlines)


def _from_json(text: str) -> Kit:
    try:
        return Kit.from_json(text)
    except KitError as error:
        raise ValueError(str(error)) from None


STAMPS = Teaching(
    file_name="kit.json",
    load=load_kit,
    to_json=Kit.to_json,
    from_json=_from_json,
    learn=_learn,
    instruction=screens.teach_view,
    learnt=screens.stamps_learnt_view,
    explain=screens.explain,
    survey=_survey,
    things_label=lambda count, say: say.counted("{n} sheet", "{n} sheets", count),
)
