"""Draws each step of finding paper, for the manual: python -m tests.paper_steps FOLDER"""

import sys
from pathlib import Path

import cv2
import numpy as np

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.light import Light, Shadow
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.table import Table
from tests.vision.sheets.tables import EACH_ONCE, photo, press, sheet, taught
from vision.overlays import DOUBT, FAIR, FOUL, PLAIN, Overlay, draw_sheets
from vision.sheets.paper.finder import INPUT_AREA_PX, find_papers
from vision.sheets.paper.network import map_paper
from vision.sheets.paper.regions import find_regions
from vision.sheets.reader import read_sheets

PANEL = (560, 420)


def scene():
    house = (press("square", 0, 12), press("triangle", 0, -12))
    boom = Shadow((((-300, 90), (300, -20), 14),), depth=0.4, softness_mm=1.5, blueness=0.2)
    return photo(
        sheet(*house, at=(-110, -40, 3)),
        sheet(*EACH_ONCE, at=(-8, -35, 3)),
        sheet(press("circle", -25, 0), at=(205, 60, 20)),
        props=[Prop("card", Pose(-60, 90, -10), word="Kettle")],
        table=Table("gingham", dark=(150, 110, 70), pale=(228, 234, 237), angle=12),
        light=Light(shadows=(boom,)),
    )


def steps(picture):
    aspect = taught().pad.aspect
    maps = map_paper(picture, INPUT_AREA_PX)
    regions = find_regions(maps, aspect)
    zoom = np.divide(picture.shape[1::-1], maps.core.shape[::-1])
    yield "1. The picture", picture

    planes = np.dstack([maps.paper * (1 - maps.ink), maps.core * (1 - maps.ink), maps.core])
    yield "2. The network's maps", (255 * planes).astype(np.uint8)

    cut = np.zeros((*maps.core.shape, 3), np.uint8)
    for region, colour in zip(regions, [FAIR, DOUBT, FOUL] * len(regions), strict=False):
        cut[region.mask] = colour
    yield "3. Regions", cut

    fitted = Overlay(cv2.resize(cut // 2, picture.shape[1::-1]))
    for region in regions:
        fitted.outline((region.corners + 0.5) * zoom, PLAIN, 4)
    yield "4. A rectangle for each", fitted.picture

    snapped = Overlay(picture)
    for paper in find_papers(picture, aspect).papers:
        snapped.outline(paper.corners, FAIR if paper.whole else DOUBT, 4)
    yield "5. Snapped to the edges", snapped.picture
    yield "6. The ink is read", draw_sheets(picture, read_sheets(picture, taught()))


def panel(title, picture):
    canvas = Overlay(cv2.resize(picture, PANEL, interpolation=cv2.INTER_AREA))
    canvas.label(title, (0, 0), PLAIN, 1.1)
    return cv2.copyMakeBorder(canvas.picture, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=PLAIN)


if __name__ == "__main__":
    panels = [panel(*step) for step in steps(scene())]
    page = np.vstack([np.hstack(panels[:3]), np.hstack(panels[3:])])
    cv2.imwrite(str(Path(sys.argv[1], "finding-paper.jpg")), page, [cv2.IMWRITE_JPEG_QUALITY, 80])
