import numpy as np
import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose, box
from vision.sheets.paper.plane import TablePlane

POSES = [Pose(-150, -80, 10), Pose(140, -70, 95), Pose(0, 90, -30), Pose(170, 100, 4)]


@pytest.mark.parametrize("tilt", [(0, 0), (20, -8)])
@pytest.mark.parametrize("error", [(9, 0), (-6, 6)])
def test_a_corner_that_is_out_is_put_back_by_the_other_sheets(tilt, error):
    camera = CameraModel(height_mm=550, tilt=tilt)
    *others, true = (np.float32(camera.to_pixels(pose.apply(box(110, 85)))) for pose in POSES)
    found = true + np.float32([error, (0, 0), (0, 0), (0, 0)])
    plane = TablePlane.under([*others, found], camera.size, None)
    squared = min(plane.rectangles_for(found), key=lambda each: np.abs(each - true).max())
    assert np.abs(squared - true).max() < 2
    assert plane.aspect_of(squared) == pytest.approx(110 / 85, rel=0.01)


def test_paper_of_another_size_keeps_it():
    camera = CameraModel(height_mm=550)
    pad = [np.float32(camera.to_pixels(pose.apply(box(90, 90)))) for pose in POSES]
    larger = np.float32(camera.to_pixels(box(150, 105)))
    plane = TablePlane.under([*pad, larger], camera.size, 1)
    assert plane.rectangles_for(larger) == plane.rectangles_for(pad[0]) == []
