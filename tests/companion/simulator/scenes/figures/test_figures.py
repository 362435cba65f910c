import itertools
import string
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest

from companion.simulator.scenes.figures import character, honest_picture, piece_kit
from companion.simulator.scenes.figures.forms import Kind, as_rows, turn_of
from companion.simulator.scenes.figures.lettering import Material, letter
from companion.simulator.scenes.figures.pictures import Split, depict, designs
from companion.simulator.scenes.figures.skeletons import skeletons
from samples.figures.doodles import aimless_game
from samples.figures.imagined import imagined_pieces, imagined_stamps
from samples.figures.rows import side_by_side

HALF_TURN = np.exp(1j * np.linspace(0, np.pi, 15))
CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)
SHAPES = {
    Kind.BAR: [np.array([0, 90, 90 + 20j, 20j])],
    Kind.SQUARE: [np.array([0, 50, 50 + 50j, 50j])],
    Kind.TRIANGLE: [np.array([0, 60, 30 - 70j])],
    Kind.ROUND: [30 * CIRCLE],
    Kind.RING: [40 * CIRCLE, 25 * CIRCLE],
    Kind.DOME: [40 * HALF_TURN],
    Kind.OVAL: [50 * CIRCLE.real + 28j * CIRCLE.imag],
    Kind.ARC: [np.concatenate([50 * HALF_TURN, 32 * HALF_TURN[::-1]])],
    Kind.ELBOW: [np.array([0, 60, 60 - 20j, 20 - 20j, 20 - 90j, -90j])],
}


@pytest.fixture(scope="module")
def kits():
    rng = Random(0)
    return [imagine(rng) for _ in range(15) for imagine in (imagined_stamps, imagined_pieces)]


def centroid(outline):
    moments = cv2.moments(as_rows(outline).astype(np.float32))
    return complex(moments["m10"], moments["m01"]) / moments["m00"]


@pytest.mark.parametrize("degrees", [0, 50, 200])
@pytest.mark.parametrize("kind", SHAPES)
def test_a_piece_is_known_however_it_is_given(kind, degrees):
    given = [as_rows(contour * turn_of(degrees) + 300) for contour in SHAPES[kind]]
    (form,) = piece_kit([given]).forms
    assert form.kind is kind
    if kind in (Kind.TRIANGLE, Kind.DOME):
        assert form.centroid.imag > 0  # it rests on its base


def test_index_place_and_angle_reproduce_the_figure():
    outlines = [
        contours[0] * turn_of(33) + 70j
        for kind, contours in SHAPES.items()
        if kind is not Kind.RING
    ]
    kit = piece_kit([[as_rows(outline)] for outline in outlines])
    for seed in range(10):
        for placed in honest_picture(kit, Random(seed)).placements:
            given = outlines[placed.index]
            laid = (given - centroid(given)) * turn_of(placed.angle) + complex(placed.x, placed.y)
            np.testing.assert_allclose(as_rows(laid), placed.contours()[0], atol=0.01)


def test_there_are_enough_different_pictures_and_some_are_held_out():
    assert len({design.name for design in designs()}) == len(designs())
    assert len({design.parts for design in designs()}) == len(designs()) >= 150
    splits = Counter(design.split for design in designs())
    assert min(splits[split] for split in Split) >= 30


def test_every_picture_can_be_made(kits):
    rng = Random(1)
    assert [d.name for d in designs() if not any(depict(d, kit, rng) for kit in kits)] == []


def test_a_roof_stays_on_its_house_whatever_the_stamps_measure(kits):
    (house,) = (design for design in designs() if design.name == "house")
    for kit in kits[::2]:
        walls, roof = depict(house, kit, Random(0))
        gap = (walls.at.imag - walls.reach(-1j)) - (roof.at.imag + roof.reach(1j))
        assert abs(gap) < 0.22 * walls.form.height


@pytest.mark.parametrize("text", string.ascii_uppercase + string.digits)
def test_every_way_to_write_a_character_can_be_built_and_one_is_held_out(text, kits):
    ways, rng = [way for way in skeletons() if way.character == text], Random(2)
    assert len(ways) >= 3
    assert sum(way.held_out for way in ways) == 1
    for way in ways:
        assert any(letter(way, m, kit, rng) for kit in kits for m in Material), way.name


@pytest.mark.parametrize("make", [honest_picture, character])
def test_figures_are_seeded_keep_to_the_limit_and_use_a_piece_once(make, kits):
    for seed, kit in enumerate(kits):
        most = 2 + seed % 4
        figure = make(kit, Random(seed), most=most)
        assert figure == make(kit, Random(seed), most=most)
        used = [placed.index for placed in figure.placements]
        assert 1 <= len(used) <= most
        assert kit.reusable or len(set(used)) == len(used)


def test_what_a_kit_cannot_make_is_none(kits):
    assert character(kits[0], Random(0), most=1) is None
    assert character(kits[0], Random(0), "E", most=3) is None
    assert honest_picture(piece_kit([]), Random(0)) is None


def test_a_row_runs_from_left_to_right(kits):
    ways = [next(way for way in skeletons() if way.character == c) for c in "OK"]
    rng = Random(3)
    disc, *bars = next(filter(None, (side_by_side(ways, kit, rng) for kit in kits[::2])))
    assert disc.form.kind is Kind.ROUND
    assert all(bar.at.real - bar.reach(-1) > disc.at.real + disc.reach(1) for bar in bars)


def test_an_aimless_game_moves_one_piece_at_a_time(kits):
    tables = list(aimless_game(kits[1], 10, Random(4)))
    changes = [len(set(after) - set(before)) for before, after in itertools.pairwise(tables)]
    assert changes == [1] * 9
