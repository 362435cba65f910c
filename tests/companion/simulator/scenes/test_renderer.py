from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose, box
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.inking import Pressing
from companion.simulator.scenes.kit import STAMPS, StampKit
from companion.simulator.scenes.light import Glare, Light, Shadow
from companion.simulator.scenes.piece_labels import label_pieces
from companion.simulator.scenes.pieces import Cutout, LaidPiece, PrintedSide
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.renderer import PREVIEW_WIDTH_PX, Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.scenes.table import Table
from samples.sheet_labels import label_sheets

CAMERA = CameraModel((800, 600), 220, aim=Pose(5, -8, 10), tilt=(12, -7), noise=0, vignette=0)
BLACK_TABLE = Table("laminate", (0, 0, 0), (0, 0, 0))
SHEET = PaperSheet(StampKit(), Pose(20, -10, 30))
RED, GREEN = (0, 0, 250), (0, 250, 0)
WEDGE = Cutout(
    "wedge", ((-20, -10), (40, -10), (-20, 20)), (), PrintedSide(RED), PrintedSide(GREEN)
)


def scene_of(**parts):
    return Scene(**{"table": BLACK_TABLE, "light": Light(1), "camera": CAMERA} | parts)


def photograph(scene):
    return Renderer().render(scene)


def centroid_and_size(mask):
    moments = cv2.moments(mask.astype(np.uint8))
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"], moments["m00"] ** 0.5


def colour_at(scene, point_mm):
    x, y = scene.camera.to_pixels([point_mm])[0].round().astype(int)
    return photograph(scene)[y - 3 : y + 4, x - 3 : x + 4].mean(axis=(0, 1))


def test_millimetres_and_pixels_map_both_ways():
    points = [(0, 0), (80, -45)]
    assert CAMERA.to_mm(CAMERA.to_pixels(points)) == pytest.approx(np.array(points), abs=1e-6)
    assert CAMERA.to_pixels([CAMERA.aim.point])[0] == pytest.approx([399.5, 299.5])


def test_height_and_field_of_view_decide_what_is_seen():
    camera = CameraModel((1000, 500), height_mm=300, field_of_view=90)
    assert camera.view_mm == pytest.approx((600, 300))
    assert camera.to_pixels([(300, 150)])[0] == pytest.approx([999.5, 499.5])
    assert camera.covering(900).height_mm == pytest.approx(450)


@pytest.mark.parametrize("stamp", STAMPS)
def test_ink_lies_where_its_label_says(stamp):
    scene = scene_of(sheets=[SHEET.stamped(Pressing(stamp, Pose(12, -15, 40), fade=0))])
    change = cv2.absdiff(photograph(scene), photograph(scene_of(sheets=[SHEET]))).max(axis=2)
    (label,) = label_sheets(scene)[0]["impressions"]
    x, y, size = centroid_and_size(change > change.max() / 2)
    assert (x, y) == pytest.approx((label["x"], label["y"]), abs=0.7)
    assert size == pytest.approx(label["size"], rel=0.04)


def test_paper_lies_within_its_labelled_corners():
    scene = scene_of(sheets=[SHEET])
    labelled = np.zeros((600, 800), np.uint8)
    cv2.fillPoly(labelled, [np.rint(label_sheets(scene)[0]["corners"]).astype(np.int32)], 1)
    paper = photograph(scene)[..., 1] > 100
    assert np.count_nonzero(paper != labelled) < 0.015 * np.count_nonzero(paper)


@pytest.mark.parametrize(("flipped", "channel"), [(False, 2), (True, 1)])
def test_a_piece_shows_its_side_where_its_label_says(flipped, channel):
    scene = scene_of(pieces=[LaidPiece(0, WEDGE, Pose(-30, 20, 75), flipped)])
    (label,) = label_pieces(scene, scene)
    x, y, size = centroid_and_size(photograph(scene)[..., channel] > 125)
    assert (x, y) == pytest.approx((label["x"], label["y"]), abs=0.7)
    assert size == pytest.approx(label["size"], rel=0.03)


def test_the_piece_laid_last_is_on_top_but_for_its_hole():
    frame = Cutout("frame", box(50, 50), (box(10, 10),), PrintedSide(GREEN), PrintedSide(GREEN))
    scene = scene_of(pieces=[LaidPiece(1, frame), LaidPiece(0, WEDGE)])
    scene.lay(scene.pieces[0])
    assert colour_at(scene, (12, 0)).argmax() == 1
    assert colour_at(scene, (0, 0)).argmax() == 2
    assert [scene.piece_at(point).id for point in [(12, 0), (0, 0)]] == [1, 0]


def test_a_second_coat_darkens_and_a_ghost_is_paler():
    def green_left(*strengths):
        stamps = (Pressing("circle", strength=strength) for strength in strengths)
        return colour_at(scene_of(sheets=[SHEET.stamped(*stamps)]), SHEET.pose.point)[1]

    assert green_left(1, 1) < green_left(1) < green_left(0.45) < green_left()


def test_a_smear_inks_the_paper_along_its_drag_only():
    scene = scene_of(sheets=[SHEET.stamped(Pressing("square", drag=(20, 0)))])
    ahead, behind = (colour_at(scene, point)[2] for point in SHEET.pose.apply([(18, 0), (-18, 0)]))
    assert ahead < 190 < 230 < behind


def test_light_tints_shades_and_glares():
    def paper(**light):
        return colour_at(scene_of(sheets=[SHEET], light=Light(**light)), (20, -10))

    blue, _, red = paper(warmth=0.2)
    assert blue < 0.8 * red
    shadow = Shadow((((-100, -10), (100, -10), 40),), depth=0.4)
    assert paper(shadows=(shadow,))[1] == pytest.approx(0.6 * paper()[1], abs=3)
    assert paper(brightness=0.3, glare=Glare((20, -10), 40, 1)).min() == 255


@pytest.mark.parametrize("angle", [0, 100, 215])
def test_an_arm_reaches_in_from_the_frames_edge(angle):
    arm = photograph(scene_of(hands=[Hand(Pose(0, 0, angle), SKINS[0])]))[..., 2] > 100
    assert arm[[0, -1]].any() or arm[:, [0, -1]].any()


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: scene.sheets.append(scene.sheets.pop().stamped(Pressing("circle"))),
        lambda scene: scene.slide(scene.pieces[0], Pose(-50, 30)),
        lambda scene: scene.props.append(Prop("glass", Pose(70, 50))),
        lambda scene: scene.pieces.clear(),
        lambda scene: setattr(scene, "light", Light(slant=(-1, 0), flicker=0.1)),
        lambda scene: setattr(scene, "camera", replace(CAMERA, aim=Pose(9, 0))),
        lambda scene: setattr(scene, "table", replace(BLACK_TABLE, edge=Pose(0, 70))),
    ],
)
def test_caching_never_shows_a_stale_frame(edit):
    scene, renderer = (
        scene_of(sheets=[SHEET], pieces=[LaidPiece(0, WEDGE, Pose(-60, 0))]),
        Renderer(),
    )
    before = renderer.render(scene)
    edit(scene)
    after = renderer.render(scene)
    assert not np.array_equal(after, before)
    assert np.array_equal(after, photograph(scene))


def test_each_moment_has_its_own_noise_of_the_stated_spread():
    scene, renderer = Scene(camera=replace(CAMERA, noise=4)), Renderer()
    first, again, second = (renderer.render(scene, moment) for moment in (1, 1, 2))
    assert np.array_equal(first, again)
    assert np.std(first.astype(float) - second) == pytest.approx(4 * 2**0.5, rel=0.1)


def test_a_preview_is_the_frame_made_small():
    scene = Scene(camera=CAMERA, sheets=[SHEET.stamped(Pressing("triangle"))], hands=[Hand()])
    preview = Renderer(PREVIEW_WIDTH_PX).render(scene)
    shrunk = cv2.resize(photograph(scene), (320, 240), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(preview, shrunk).mean() < 3


def test_things_outside_the_frame_change_nothing():
    far = scene_of(sheets=[replace(SHEET, pose=Pose(400, 0))])
    assert np.array_equal(photograph(far), photograph(scene_of()))


def test_a_sprite_is_a_png_with_the_stamps_shape_cut_out():
    sprite = StampKit(square_mm=18).sprite("square")
    alpha = cv2.imdecode(np.frombuffer(sprite.png(), np.uint8), cv2.IMREAD_UNCHANGED)[..., 3]
    assert np.count_nonzero(alpha > 127) / sprite.px_per_mm**2 == pytest.approx(18**2, rel=0.04)
