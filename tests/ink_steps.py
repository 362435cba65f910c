"""Draws each step of reading ink, for the manual: python -m tests.ink_steps FOLDER"""

import sys
from pathlib import Path

import cv2
import numpy as np

from companion.simulator.scenes.inking import Mark
from companion.simulator.scenes.light import Light, Shadow
from tests.vision.sheets.tables import photo, press, sheet, taught
from vision.overlays import FAIR, PLAIN, Canvas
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
    return photo(sheet(*drawing, at=(0, 0, 2), marks=(pen,)), light=Light(shadows=(boom,)))


def steps(picture):
    (ink,) = read_papers(picture, Survey.of(picture, taught()).papers, taught()).values()
    scan, classes = ink.scan, ink.scan.classes
    size = scan.inked.shape[::-1]
    flat = cv2.warpPerspective(picture, np.linalg.inv(scan.to_picture), size)
    yield "1. Flattened", flat

    planes = np.dstack([classes.pressed, classes.trail, classes.thing]) + classes.pen[..., None]
    yield "2. Pixels sorted", cv2.convertScaleAbs(planes, alpha=255)

    lit_evenly = cv2.convertScaleAbs(1 - scan.absorbed, alpha=240)
    yield "3. Light divided out", lit_evenly

    fitted = Canvas(cv2.resize(lit_evenly, (SIDE_PX, SIDE_PX)))
    for impression in ink.impressions:
        fitted.outline(impression.outline * np.divide(SIDE_PX, size), FAIR, 2)
    yield "4. Stamps fitted", fitted.picture


def panel(title, picture):
    canvas = Canvas(cv2.resize(picture, (SIDE_PX, SIDE_PX)))
    canvas.label(title, (0, 0), PLAIN, 1.1)
    return cv2.copyMakeBorder(canvas.picture, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=PLAIN)


if __name__ == "__main__":
    page = np.hstack([panel(*step) for step in steps(scene())])
    cv2.imwrite(str(Path(sys.argv[1], "reading-ink.jpg")), page, [cv2.IMWRITE_JPEG_QUALITY, 80])
