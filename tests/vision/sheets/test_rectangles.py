"""From maps of paper to rectangles, with maps that are drawn here in place of the network's."""

import cv2
import numpy as np
import pytest

from vision.sheets.paper.network import CORE_INSET_PX, PaperMaps
from vision.sheets.paper.rectangles import true_aspect
from vision.sheets.paper.regions import find_regions, joined
from vision.sheets.paper.snapping import snap_to_edges

ASPECT = 1.25
FINE = 8  # maps are drawn this much larger and shrunk, which softens their edges


def rectangle(x, y, angle=0, inset=0.0, width=100):
    return cv2.boxPoints(((x, y), (width - 2 * inset, width / ASPECT - 2 * inset), angle))


def plane(*polygons, shape=(288, 384)):
    fine = np.zeros(np.multiply(shape, FINE), np.uint8)
    for polygon in polygons:
        cv2.fillPoly(fine, [np.rint((np.add(polygon, 0.5)) * FINE).astype(np.int32)], [255])
    return cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)


def maps_of(*poses):
    core = cv2.blur(plane(*(rectangle(*pose, inset=CORE_INSET_PX) for pose in poses)), (2, 2))
    return PaperMaps(plane(*(rectangle(*pose) for pose in poses)), core, 0 * core, 0 * core)


def error_px(corners, true_corners):
    return np.linalg.norm(true_corners[:, None] - corners, axis=2).min(axis=1).max()


@pytest.mark.parametrize("angle", [0, 12, 45, 80])
def test_a_rectangle_is_found_at_any_angle(angle):
    (region,) = find_regions(maps_of((190, 140, angle)), ASPECT)
    assert error_px(region.corners, rectangle(190, 140, angle)) < 2
    assert region.fit > 0.9


def test_a_covered_corner_is_put_where_the_sides_meet():
    maps = maps_of((190, 140, 10))
    cv2.circle(maps.core, (235, 180), 32, [0], cv2.FILLED)
    (region,) = find_regions(maps, ASPECT)
    assert error_px(region.corners, rectangle(190, 140, 10)) < 2


def test_the_side_out_of_view_is_put_where_the_pad_says():
    (region,) = find_regions(maps_of((375, 140, 0)), ASPECT)
    assert region.is_cut
    assert region.corners[:, 0].max() > 384


def test_a_faint_seam_divides_two_sheets():
    maps = maps_of((140, 140, 0), (240, 140, 0))
    maps.core[104:176, 180:200] = np.maximum(maps.core[104:176, 180:200], 0.65)
    assert len(find_regions(maps, ASPECT)) == 2


def test_a_faint_shadow_does_not_divide_one_sheet():
    maps = maps_of((190, 140, 0))
    maps.core[:, 178:184] *= 0.35
    (region,) = find_regions(maps, ASPECT)
    assert error_px(region.corners, rectangle(190, 140)) < 2


def test_quarters_that_only_folds_divide_can_be_joined_and_a_sheet_beside_them_is_not():
    maps = maps_of((110, 140, 0), (270, 140, 0))
    maps.core[:, 107:113] = maps.core[137:143, :190] = 0
    regions = find_regions(maps, ASPECT)
    (whole,) = joined(maps, regions, ASPECT)
    assert (len(regions), len(whole.parts)) == (5, 4)
    assert error_px(whole.corners, rectangle(110, 140)) < 2


def test_ink_joins_the_quarters_of_a_folded_sheet():
    maps = maps_of((190, 140, 0))
    maps.core[:, 188:192] = maps.core[138:142] = 0
    maps.ink[130:150, 180:200] = 1
    assert len(find_regions(maps, ASPECT)) == 1


def test_a_rectangle_snaps_to_an_edge_that_is_fainter_than_the_noise():
    true_corners = rectangle(400, 300, 15, width=400)
    noise = np.random.default_rng(0).normal(0, 4, (600, 800, 3))
    picture = (215 + 4 * plane(true_corners, shape=(600, 800))[..., None] + noise).astype(np.uint8)
    rough = rectangle(403, 297, 15.5, width=400)
    assert error_px(rough, true_corners) > 5
    assert error_px(snap_to_edges(picture, rough, reach_px=8), true_corners) < 3


@pytest.mark.parametrize("tilt", [0, 20, 40])
def test_perspective_does_not_change_the_aspect(tilt):
    on_table = np.c_[rectangle(30, -20, 25), np.zeros(4)]
    camera = np.array([[850, 0, 500], [0, 850, 375], [0, 0, 1]], float)
    turn, away = np.radians([tilt, 0, 0]), np.array([0, 0, 500.0])
    corners = cv2.projectPoints(on_table, turn, away, camera, None)[0].reshape(4, 2)
    assert 1 / true_aspect(corners, (1000, 750)) == pytest.approx(ASPECT, rel=0.01)
