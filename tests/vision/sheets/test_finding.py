"""Which things on the table are sheets, and when a picture cannot be judged."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.evenings.room import random_room
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import SKINS, Hand
from companion.simulator.scenes.kit import PadPaper
from companion.simulator.scenes.light import Glare, Light
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.table import Table
from tests.vision.sheets.tables import (
    EACH_ONCE,
    SOLID,
    WHITE_TABLE,
    counts,
    photo,
    press,
    read_one,
    sheet,
    taught,
)
from vision.sheets.learning import learn_kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import SheetsReading
from vision.table.problems import Problem

PAIR = (press("circle", -6, 0), press("circle", 6, 0))
ROW = (
    sheet(*PAIR, at=(-130, -20, 10)),
    sheet(at=(0, 30, -25)),
    sheet(*PAIR, press("triangle", 0, -22), at=(130, 0, 90)),
)


@pytest.mark.parametrize("table", [Table(), WHITE_TABLE], ids=["wood", "white"])
def test_every_sheet_is_found_blank_ones_too(table):
    assert counts(read_sheets(photo(*ROW, table=table), taught())) == [2, 0, 3]


def test_corners_are_the_papers_own_and_clockwise():
    found = read_one(*PAIR)
    for corner in CameraModel().to_pixels(sheet().corners):
        assert min(math.dist(corner, point) for point in found.corners) < 6
    assert cv2.contourArea(np.float32(found.corners), oriented=True) > 0


@pytest.mark.parametrize("kit", [taught, lambda: None], ids=["taught", "untaught"])
def test_cards_pads_and_stamps_are_not_sheets(kit):
    props = [
        Prop("card", Pose(-120, -60, 10), word="Kettle"),
        Prop("ink-pad", Pose(0, 0, 30), SOLID.inks[0]),
        Prop("stamp", Pose(120, 60), SOLID.inks[2], emblem=SOLID.outline("triangle")),
    ]
    assert read_sheets(photo(props=props), kit()) == SheetsReading()


def test_a_card_across_a_sheets_edge_is_not_ink():
    card = Prop("card", Pose(62, 10, 25), SOLID.inks[0], word="Kettle")
    found = read_one(press("square", -15, 0), props=[card])
    assert (found.count, found.fouls) == (1, ())


@pytest.mark.parametrize(
    "copy",
    [
        lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        lambda picture: cv2.resize(picture, (2400, 1803)),
        lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
    ],
    ids=["half size", "phone size", "turned"],
)
def test_a_kit_reads_any_copy_of_a_photo(copy):
    assert sorted(counts(read_sheets(copy(photo(*ROW)), taught()))) == [0, 2, 3]


@pytest.mark.parametrize(
    "camera",
    [CameraModel((2304, 1296), height_mm=660, field_of_view=66), CameraModel(tilt=(18, 8))],
    ids=["high and wide", "tilted"],
)
def test_a_kit_serves_another_camera(camera):
    assert counts(read_sheets(photo(*ROW, camera=camera), taught())) == [2, 0, 3]


def test_paper_of_another_size_is_a_sheet_too():
    larger = replace(SOLID, paper=PadPaper(size_mm=(150, 130), printing=()))
    drawing = sheet(press("circle", -25, 0), press("square", 25, 0), box=larger)
    assert counts(read_sheets(photo(drawing), taught())) == [2]


@pytest.mark.parametrize("table", [Table(), WHITE_TABLE], ids=["wood", "white"])
@pytest.mark.parametrize("skin", SKINS)
def test_a_hand_of_any_skin_on_a_sheet_is_a_problem(skin, table):
    picture = photo(sheet(*PAIR), table=table, hands=[Hand(Pose(0, -25, 15), skin)])
    assert read_sheets(picture, taught()) == SheetsReading(problem=Problem.HAND)


def test_glare_on_a_sheet_is_a_problem():
    picture = photo(sheet(*PAIR), light=Light(0.8, glare=Glare((0, 0), 35, 1.4)))
    assert read_sheets(picture, taught()).problem is Problem.GLARE


def test_a_camera_too_high_is_a_problem():
    picture = photo(*ROW, camera=CameraModel(height_mm=2400))
    assert read_sheets(picture, taught()).problem is Problem.TOO_FAR


@pytest.mark.parametrize("shape", [(1, 1), (3, 2400), (2400, 40)])
def test_a_sliver_of_a_picture_is_refused(shape):
    assert read_sheets(np.full((*shape, 3), 128, np.uint8), None).problem is Problem.TOO_FAR


@pytest.mark.parametrize("gap_mm", [1, 8, 20])
def test_sheets_in_neat_rows_are_kept_apart(gap_mm):
    pitch_x, pitch_y = np.add(SOLID.paper.size_mm, gap_mm)
    rows = [
        sheet(*EACH_ONCE[: column + 2], at=(column * pitch_x, row * pitch_y, 0))
        for column in (-1, 0, 1)
        for row in (-0.5, 0.5)
    ]
    assert counts(read_sheets(photo(*rows), taught())) == [1, 1, 2, 2, 3, 3]


def test_a_sheet_cut_by_the_pictures_edge_is_reported_and_unsure():
    at_the_edge = sheet(press("circle", -25, 0), at=(CameraModel().view_mm[0] / 2, 0, 5))
    (found,) = read_sheets(photo(at_the_edge), taught()).sheets
    assert (found.count, found.whole, found.sure) == (1, False, False)


def test_blank_sheets_that_the_pictures_edge_cuts_are_found_too():
    high = CameraModel(height_mm=660)
    top = -high.view_mm[1] / 2
    row = [sheet(*PAIR[:count], at=(110 * count - 110, top, 2)) for count in range(3)]
    found = read_sheets(photo(*row, camera=high), taught()).sheets
    assert [each.whole for each in found] == [False] * 3


@pytest.mark.parametrize("view_mm", [72, 120], ids=["no edge in view", "a close-up"])
def test_stamps_are_read_however_near_the_camera_is(view_mm):
    near = CameraModel((600, 600)).covering(view_mm)
    assert counts(read_sheets(photo(sheet(*EACH_ONCE, at=(0, 0, 0)), camera=near), taught())) == [4]


def test_a_bare_white_table_is_no_sheet():
    pad = Prop("ink-pad", Pose(0, 0, 30), SOLID.inks[0])
    assert read_sheets(photo(table=WHITE_TABLE, props=[pad]), taught()) == SheetsReading()


def test_a_picture_cut_short_says_so():
    picture = photo(*ROW)
    picture[len(picture) // 2 :] = 128
    assert read_sheets(picture, taught()).problem is Problem.UNREADABLE_FILE


def test_a_hand_clear_of_the_sheets_is_no_problem():
    picture = photo(sheet(*PAIR, at=(-100, 0, 0)), hands=[Hand(Pose(110, 0))])
    assert counts(read_sheets(picture, taught())) == [2]


@pytest.mark.parametrize("wood", [(45, 85, 120), (60, 100, 140), (80, 125, 170)])
def test_smooth_wood_beside_a_pale_thing_is_no_hand(wood):
    chessboard = np.where(np.indices((8, 8)).sum(axis=0)[..., None] % 2, (135, 170, 170), wood)
    picture = np.full((480, 640, 3), wood, np.uint8)
    picture[30:450, 110:530] = (135, 170, 175)
    picture[56:424, 136:504] = np.kron(chessboard, np.ones((46, 46, 1)))
    picture[:, :25] = picture[:, -45:] = 12  # the floor
    grain = np.random.default_rng(0).normal(0, 2, picture.shape)
    picture = np.clip(cv2.GaussianBlur(picture, (3, 3), 0) + grain, 0, 255).astype(np.uint8)
    assert read_sheets(picture, taught()).problem is not Problem.HAND


@pytest.mark.parametrize("seed", [205, 438, 842])
def test_bare_gingham_is_no_sheet_and_a_sheet_on_it_teaches(seed):
    room, renderer = random_room(Random(seed)), Renderer()
    assert room.table.surface == "gingham"
    kit = learn_kit(renderer.render(replace(room, sheets=[sheet(*EACH_ONCE)])))
    bare = renderer.render(room)
    assert read_sheets(bare, kit) == read_sheets(bare, None) == SheetsReading()


@pytest.mark.parametrize("surface", ["stripes", "gingham", "wood"])
@pytest.mark.parametrize("angle", [0, 20, 90])
def test_a_pattern_does_not_hide_a_sheet(surface, angle):
    pale = (120, 160, 200) if surface == "wood" else (228, 234, 237)
    table = Table(surface=surface, dark=(60, 70, 160), pale=pale, angle=angle)
    assert counts(read_sheets(photo(*ROW, table=table), taught())) == [2, 0, 3]


def test_red_upon_blue_is_no_word_card():
    eye = sheet(press("square", 0, 0), press("circle", 1, 0, angle=45))
    assert counts(read_sheets(photo(eye, camera=CameraModel(height_mm=560)), taught())) == [2]


def test_a_blob_that_opencv_finds_no_triangle_round_is_still_read(monkeypatch):
    monkeypatch.setattr(cv2, "minEnclosingTriangle", lambda _: (0.0, np.empty((0, 2))))
    assert counts(read_sheets(photo(sheet(press("circle", 0, 0))), None)) == [1]
