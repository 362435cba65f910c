"""Draws each step of reading ink, for the manual: python -m tests.ink_steps FOLDER"""

import sys
from pathlib import Path

import cv2
import numpy as np

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.props import Prop
from tests.vision.sheets.tables import photo, press, sheet, taught
from vision.overlays import DOUBT, FAIR, FOUL, PLAIN, Overlay
from vision.sheets.ink.looks import Looks
from vision.sheets.reader import read_papers
from vision.sheets.survey import Survey

SIDE_PX = 400


def scene():
    drawing = (
        press("square", -18, 8),
        press("square", -6, 14, 15),
        press("triangle", -18, -10),
        press("circle", 14, -20, drag=(14, 4)),
    )
    pen = Mark("pen", tuple((x, 28 + 3 * np.sin(x / 3)) for x in range(5, 32)))
    boom = Shadow((((-300, 90), (300, -90), 14),), depth=0.4, softness_mm=1.5, blueness=0.3)
    counter = Prop("counter", Pose(-30, -34), colour=(50, 45, 200), scale=0.9)
    drawn = sheet(*drawing, at=(0, 0, 2), marks=(pen,))
    return photo(drawn, light=Light(shadows=(boom,)), props=[counter])


def steps(picture):
    (ink,) = read_papers(picture, Survey.of(picture, taught()).papers, taught()).values()
    scan, classes = ink.reading.scan, ink.reading.scan.classes
    size = scan.inked.shape[::-1]
    flat = cv2.warpPerspective(picture, np.linalg.inv(scan.to_picture), size)
    yield "1. Flattened", flat

    planes = np.dstack([classes.pressed, classes.trail, classes.thing]) + classes.pen[..., None]
    yield "2. Pixels sorted", cv2.convertScaleAbs(planes, alpha=255)

    lit_evenly = cv2.convertScaleAbs(1 - scan.absorbed, alpha=240)
    yield "3. Light divided out", lit_evenly

    residual = Looks(ink.reading, taught()).at_sheet()[..., 3:6].copy()
    zoom = np.divide(SIDE_PX, size)
    fitted, judged = (Overlay(cv2.resize(lit_evenly, (SIDE_PX, SIDE_PX))) for _ in range(2))
    for candidate, answers in ink.candidates.items():
        colour = FAIR if candidate in ink.impressions else FOUL
        fitted.outline(candidate.outline * zoom, DOUBT, 2)
        judged.outline(candidate.outline * zoom, colour, 2)
        judged.label(f"{answers.real:.0%}", tuple(candidate.centre * zoom), colour, 0.9)
    chances = ", ".join(f"{name} {chance:.0%}" for name, chance in ink.sheet._asdict().items())
    judged.label(chances, (0, SIDE_PX), PLAIN, 0.9)
    yield "4. Stamps fitted", fitted.picture
    yield "5. What the fit leaves", 255 - residual
    yield "6. Judged", judged.picture


def panel(title, picture):
    canvas = Overlay(cv2.resize(picture, (SIDE_PX, SIDE_PX)))
    canvas.label(title, (0, 0), PLAIN, 1.1)
    return cv2.copyMakeBorder(canvas.picture, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=PLAIN)


if __name__ == "__main__":
    panels = [panel(*step) for step in steps(scene())]
    page = np.vstack([np.hstack(panels[:3]), np.hstack(panels[3:])])
    cv2.imwrite(str(Path(sys.argv[1], "reading-ink.jpg")), page, [cv2.IMWRITE_JPEG_QUALITY, 80])
