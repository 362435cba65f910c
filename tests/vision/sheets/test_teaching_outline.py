"""A kit takes its scale from one outline, which under a Pi's camera is small in the picture."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.evenings.room import random_room
from companion.simulator.scenes.generate.drawings import teaching_sheet
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.renderer import Renderer
from samples.kits import random_kit
from vision.sheets.learning import learn_kit
from vision.sheets.results import Stamp

OUTLINED_WRONGLY_AT_FIRST_LOOK = [1, 19, 21, 23, 24, 28, 31]
FRAMED_AND_WHITE_ON_WHITE = pytest.param(
    38, marks=pytest.mark.xfail(strict=True, reason="one side still snaps to the printed frame")
)


@pytest.mark.parametrize("seed", [*OUTLINED_WRONGLY_AT_FIRST_LOOK, FRAMED_AND_WHITE_ON_WHITE])
def test_a_kit_has_the_shape_and_scale_of_its_paper(seed):
    rng = Random(seed)
    stamps, scene = random_kit(rng), random_room(rng)
    scene.sheets = [replace(teaching_sheet(rng, stamps), pose=Pose(angle=rng.gauss(0, 9)))]
    kit = learn_kit(Renderer().render(scene))
    short, long = sorted(stamps.paper.size_mm)
    assert kit.pad.aspect == pytest.approx(long / short, rel=0.03)
    circle_mm = kit.shapes[Stamp.CIRCLE].width * (short * long) ** 0.5
    assert circle_mm == pytest.approx(stamps.circle_mm, rel=0.05)
