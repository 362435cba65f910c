"""The step that aims the camera, with advice on height, focus and light for the page."""

from companion.engine.observer import AnyReading
from companion.engine.preparation import TableSeen
from companion.ui.controls.preparation import AimStep
from vision.table.problems import Problem

GOOD = "good"
UNKNOWN = "unknown"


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
    if not isinstance(seen := reading.observation, TableSeen):
        return advice
    if not seen.things:  # a bare table has no edge to judge focus or size by
        return advice | {"light": GOOD}
    return {"light": GOOD, "focus": GOOD, "height": "too-low" if seen.is_too_low else GOOD}
