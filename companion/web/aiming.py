"""The step that aims the camera, with advice on height, focus and light for the page."""

import cv2
import numpy as np

from companion.eyes.sight import Sight
from companion.panels.preparation import AimStep
from vision.sheets.results import SheetsReading
from vision.table.problems import Problem

GOOD = "good"
UNKNOWN = "unknown"
# Seven sheets laid loosely, four by two with gaps and a margin, take the room of about fourteen.
_LEAST_ROOM_SHEETS = 14


class AdvisedAimStep(AimStep):
    advice: dict[str, str] | None = None

    def see(self, sight: Sight) -> None:
        super().see(sight)
        self.advice = advise(sight)


def advise(sight: Sight) -> dict[str, str]:
    """A reading names its first problem only, so what it did not get to is unknown."""
    advice = dict.fromkeys(("light", "focus", "height"), UNKNOWN)
    if sight.trouble in (Problem.DARK, Problem.GLARE):
        return advice | {"light": str(sight.trouble)}
    if sight.trouble == Problem.BLUR:
        return advice | {"light": GOOD, "focus": "blur"}
    if sight.trouble == Problem.TOO_FAR:
        return {"light": GOOD, "focus": GOOD, "height": "too-high"}
    if sight.trouble or sight.picture is None or not isinstance(sight.reading, SheetsReading):
        return advice
    if not sight.reading.sheets:  # a bare table has no edge to judge focus or size by
        return advice | {"light": GOOD}
    areas = [cv2.contourArea(np.array(sheet.corners, np.float32)) for sheet in sight.reading.sheets]
    room = sight.picture.shape[0] * sight.picture.shape[1] / np.median(areas)
    height = GOOD if room >= _LEAST_ROOM_SHEETS else "too-low"
    return {"light": GOOD, "focus": GOOD, "height": height}
