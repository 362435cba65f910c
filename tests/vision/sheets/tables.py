"""Rendered tables for the sheet reader's tests."""

from dataclasses import replace
from functools import cache

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.inking import Pressing
from companion.simulator.scenes.kit import PadPaper, StampKit
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.scenes.table import Table
from vision.sheets.learning import learn_kit
from vision.sheets.reader import read_sheets

WHITE_TABLE = Table(dark=(232, 234, 235), pale=(236, 238, 239))
SOLID = StampKit()
OUTLINED = StampKit(line_mm=1.7, paper=PadPaper(size_mm=(105, 82), printing=()))


def press(stamp, x, y, angle=0, **how):
    return Pressing(stamp, Pose(x, y, angle), seed=round(abs(7 * x + y)), **how)


EACH_ONCE = (
    press("circle", -20, -19),
    press("square", 20, -19, 8),
    press("triangle", -20, 20, -5),
    press("rectangle", 20, 20, 12),
)


def sheet(*impressions, at=(0, 0, 7), box=SOLID, **rest):
    return PaperSheet(box, Pose(*at), tuple(impressions), **rest)


def photo(*sheets, moment=0, **scene):
    return Renderer().render(replace(Scene(sheets=list(sheets)), **scene), moment)


@cache
def taught(box=SOLID):
    return learn_kit(photo(sheet(*EACH_ONCE, box=box)))


def read_one(*impressions, box=SOLID, marks=(), creases=(), **scene):
    picture = photo(sheet(*impressions, box=box, marks=marks, creases=creases), **scene)
    (only,) = read_sheets(picture, taught(box)).sheets
    return only


def counts(reading):
    """From left to right."""
    assert reading.problem is None
    return [s.count for s in sorted(reading.sheets, key=lambda s: sum(x for x, _ in s.corners))]
