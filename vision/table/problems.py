"""Why a photo cannot be judged, and what to do about it."""

from enum import StrEnum


class Problem(StrEnum):
    """The values are public: they appear in the commands' JSON."""

    HAND = "hand"
    BLUR = "blur"
    DARK = "dark"
    GLARE = "glare"
    TOO_FAR = "too-far"
    NO_COLOUR = "no-colour"
    NO_SET_UP = "no-set-up"
    WRONG_SIZE = "wrong-size"
    CAMERA_MOVED = "camera-moved"
    LOST_TRACK = "lost-track"
    UNREADABLE_FILE = "unreadable-file"
    TOO_LARGE = "too-large"
    INTERNAL_ERROR = "internal-error"

    @property
    def advice(self) -> str:
        return _ADVICE[self]


_ADVICE = {
    Problem.HAND: "A hand or an arm is in the way. Take it out of the picture.",
    Problem.BLUR: "The picture is blurred. Hold the camera still and check its focus.",
    Problem.DARK: "The picture is too dark. Switch on a light.",
    Problem.GLARE: "Glare hides part of the table. Move the lamp to one side, or dim it.",
    Problem.TOO_FAR: "The stamps are too small in the picture. Lower the camera.",
    Problem.NO_COLOUR: "The picture has no colour. Use a colour camera, not a grey or NoIR one.",
    Problem.NO_SET_UP: "No pieces were learnt. Lay them apart, in full view, in the first photo.",
    Problem.WRONG_SIZE: "This photo is not the size of the set-up photo. Use the same camera.",
    Problem.CAMERA_MOVED: "The camera has moved too far. Put it back, or set the pieces up again.",
    Problem.LOST_TRACK: "The pieces cannot be followed. Clear other things away, or spread them.",
    Problem.UNREADABLE_FILE: "This file is not a readable photo. Save or copy it again.",
    Problem.TOO_LARGE: "This picture is too large. Save a smaller copy.",
    Problem.INTERNAL_ERROR: "Umpi failed on this picture. Take another, and report this one.",
}
