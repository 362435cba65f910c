"""The small parts of the loop's state that controllers share."""

from dataclasses import dataclass, field

from companion.ui.access import BOX, Viewer
from companion.ui.sounds import Tune
from firmware.camera.base import CameraTrouble
from vision.types import Picture


@dataclass
class CameraStatus:
    is_fitted: bool
    trouble: CameraTrouble | None
    preview: Picture | None = None


@dataclass
class Speaker:
    tune: Tune | None = None  # to play with the next screen


@dataclass
class OwnersLock:
    presser: Viewer = BOX  # who made the last press
    unlocked_by: Viewer | None = None
    depth: int = 0  # how many screens lie beneath the unlocked options
    wrong_codes_at: list[float] = field(default_factory=list)
