"""What is wrong, in a few words, and what a player can do about it."""

from companion.engine.observer import PARTLY_HIDDEN, Failure
from companion.engine.view import View
from companion.engine.words import Words
from firmware.buttons import Button
from firmware.camera.base import CameraTrouble
from vision.table.problems import Problem

NOT_SAVED = "not-saved"


def explain(trouble: str, say: Words) -> tuple[str, str]:
    """The cause, short enough to stand beside a numeral, and one line of advice."""
    explanations: dict[str, tuple[str, str]] = {
        CameraTrouble.ABSENT: (say("No camera"), say("Check its cable")),
        CameraTrouble.SILENT: (say("Camera silent"), say("Check its cable")),
        CameraTrouble.BUSY: (say("Camera busy"), say("Another app has it")),
        CameraTrouble.DRIVER: (say("Camera driver"), say("Run: umpi doctor")),
        CameraTrouble.MEMORY: (say("No memory"), say("Run: umpi doctor")),
        CameraTrouble.FAILED: (say("Camera failed"), say("Run: umpi doctor")),
        Problem.HAND: (say("Hand in view"), say("Take hands away")),
        Problem.BLUR: (say("Blurred"), say("Steady the camera")),
        Problem.DARK: (say("Too dark"), say("Switch on a light")),
        Problem.GLARE: (say("Glare"), say("Move the lamp aside")),
        Problem.TOO_FAR: (say("Too far"), say("Lower the camera")),
        Problem.NO_COLOUR: (say("No colour"), say("Use a colour camera")),
        Problem.NO_SET_UP: (say("No pieces"), say("Lay them well apart")),
        Problem.CAMERA_MOVED: (say("Camera moved"), say("Aim it as before")),
        Problem.LOST_TRACK: (say("Lost track"), say("Carry on playing")),
        PARTLY_HIDDEN: (say("Piece hidden"), say("Is a hand on it?")),
        Failure.SLOW: (say("Too slow"), say("No reading in time")),
        Failure.CRASHED: (say("Cannot read"), say("Run: umpi report")),
        NOT_SAVED: (say("Not saved"), say("Is the disk full?")),
    }
    return explanations.get(trouble, explanations[Failure.CRASHED])


def failure_view(explanation: tuple[str, str], hints: dict[Button, str]) -> View:
    cause, advice = explanation
    return View("failure", headline=cause, lines=(advice,), hints=hints)
