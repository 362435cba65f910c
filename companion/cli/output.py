"""What `umpi sheets` and `umpi layout` print and draw for each photo."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from vision.table.photo import PhotoError
from vision.table.problems import Problem
from vision.types import Picture

Answer = dict[str, Any]


def answer_for(photo: str, problem: Problem | None, advice: str | None = None) -> Answer:
    if problem is None:
        return {"photo": photo, "problem": None}
    return {"photo": photo, "problem": problem, "advice": advice or problem.advice}


def explain(error: Exception) -> tuple[Problem, str]:
    """The problem and advice for a photo whose reading raised, so that the next is still read."""
    if isinstance(error, PhotoError):
        return error.problem, error.advice
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return Problem.INTERNAL_ERROR, f"{Problem.INTERNAL_ERROR.advice} ({cause})"


def in_photo(coordinate: float, scale: float) -> float:
    return round(float(coordinate) * scale, 1)


class Output:
    def __init__(
        self, as_json: bool, describe: Callable[[Answer], str], drawings: Path | None
    ) -> None:
        self._as_json = as_json
        self._describe = describe
        self._drawings = drawings
        self._drawn: set[str] = set()
        self.lost_a_drawing = False
        if drawings:
            drawings.mkdir(parents=True, exist_ok=True)

    def say(self, answer: Answer) -> None:
        if self._as_json:
            line = json.dumps(answer)
        elif answer["problem"]:
            line = f"{answer['photo']}: cannot be judged ({answer['problem']}). {answer['advice']}"
        else:
            line = f"{answer['photo']}: {self._describe(answer)}"
        print(line, flush=True)

    def draw(self, photo: str, overlay: Callable[[], Picture]) -> None:
        """Saves NAME-reading.jpg, numbered where two photos share a name."""
        if self._drawings is None:
            return
        stem = Path(photo).stem
        name, copy = f"{stem}-reading.jpg", 1
        while name in self._drawn:
            copy += 1
            name = f"{stem}-reading-{copy}.jpg"
        self._drawn.add(name)
        path = self._drawings / name
        try:
            Image.fromarray(overlay()[..., ::-1]).save(path, quality=90)
        except OSError as error:
            print(f"umpi: {path} is not written: {error.strerror or error}", file=sys.stderr)
            self.lost_a_drawing = True
