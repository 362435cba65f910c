"""The step that aims the camera, with advice on height, focus and light for the page."""

import cv2
import numpy as np

from companion.engine.observer import AnyReading
from companion.ui.controls.preparation import AimStep
from vision.sheets.results import SheetsReading
from vision.table.problems import Problem

GOOD = "good"
UNKNOWN = "unknown"
# Seven sheets laid loosely, four by two with gaps and a margin, take the room of about fourteen.
_LEAST_ROOM_SHEETS = 14


class AdvisedAimStep(AimStep):
    advice: dict[str, str] | None = None

    def see(self, reading: AnyReading) -> None:
        super().see(reading)
        self.advice = advise(reading)


def advise(reading: AnyReading) -> dict[str, str]:
    """A reading names its first problem only, so what it did not get to is unknown."""
    advice = dict.fromkeys(("light", "focus", "height"), UNKNOWN)
    if reading.trouble in (Problem.DARK, Problem.GLARE):
        return advice | {"light": str(reading.trouble)}
    if reading.trouble == Problem.BLUR:
        return advice | {"light": GOOD, "focus": "blur"}
    if reading.trouble == Problem.TOO_FAR:
        return {"light": GOOD, "focus": GOOD, "height": "too-high"}
    if reading.trouble or reading.frame is None or not isinstance(reading.result, SheetsReading):
        return advice
    if not reading.result.sheets:  # a bare table has no edge to judge focus or size by
        return advice | {"light": GOOD}
    areas = [
        cv2.contourArea(np.array(sheet.corners, np.float32)) for sheet in reading.result.sheets
    ]
    room = reading.frame.height * reading.frame.width / np.median(areas)
    height = GOOD if room >= _LEAST_ROOM_SHEETS else "too-low"
    return {"light": GOOD, "focus": GOOD, "height": height}
