from dataclasses import replace

import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.table import Table
from vision.table.arm_colours import differ
from vision.table.reaches import Reach, degrees_apart, find_reaches, sides_of_moves
from vision.table.stillness import Glimpse

EMPTY = Scene(Table(), camera=CameraModel(size=(320, 240), height_mm=500))


@pytest.mark.parametrize("seat", range(0, 360, 45))
@pytest.mark.parametrize("spot", [(0, 0), (-120, 70), (130, -60)])
def test_an_arm_points_to_its_owners_seat_wherever_it_reaches(seat, spot):
    empty = Glimpse.of(Renderer().render(EMPTY))
    hand = Hand(sleeve=(150, 90, 50), left=seat % 90 == 0).reaching(spot, seat)
    now = Glimpse.of(Renderer().render(replace(EMPTY, hands=[hand])))
    (reach,) = find_reaches(now, empty, empty)
    assert degrees_apart(reach.bearing, seat) < 25
    assert reach.tip == pytest.approx(EMPTY.camera.to_pixels([spot])[0] / 320, abs=0.07)
    assert find_reaches(now, now, empty) == []  # a resting arm moves nothing


def test_sleeves_tell_two_players_apart_and_a_lamp_or_the_other_hand_does_not():
    def colours(seat, sleeve, left=False, brightness=1):
        table = replace(EMPTY, light=Light(brightness=brightness))
        hand = Hand(sleeve=sleeve, cuff_mm=90, left=left).reaching((0, -60), seat)
        empty, now = (
            Glimpse.of(Renderer().render(s)) for s in (table, replace(table, hands=[hand]))
        )
        return find_reaches(now, empty, empty)[0].colours

    blue, green = (150, 90, 50), (60, 140, 60)
    assert differ(colours(180, blue), colours(210, green))
    assert not differ(colours(180, blue), colours(180, blue, left=True, brightness=0.6))


def _bearings(reaches, moves):
    return {key: side.bearing for key, side in sides_of_moves(reaches, moves).items()}


@pytest.mark.parametrize(
    ("reaches", "bearing"),
    [
        ([((0.2, 0.2), 355), ((0.6, 0.5), 5)], 0),
        ([((0.2, 0.2), 90), ((0.6, 0.5), 90), ((0.7, 0.5), 200)], 90),
        ([((0.6, 0.5), 90), ((0.6, 0.51), 200)], None),
        ([((0.9, 0.1), 90)], None),
        ([((0.2, 0.2), 300), ((0.6, 0.5), 351), ((0.6, 0.5), 320), ((0.5, 0.4), 302)], 307),
        ([((0.1, 0.4), 270), ((0.35, 0.5), 270)], 270),
        ([((0.6, 0.5), 90), ((0.2, 0.2), 90), ((0.2, 0.25), 200), ((0.6, 0.55), 200)], 200),
    ],
    ids=["one arm", "another nearby", "two at once", "none near", "bent", "sleeve", "backwards"],
)
def test_a_move_has_the_bearing_of_the_one_arm_that_made_it(reaches, bearing):
    bearings = _bearings([Reach(*each) for each in reaches], {1: ((0.2, 0.2), (0.6, 0.5))})
    assert bearings.get(1) == bearing


def test_an_arm_that_clearly_made_one_move_is_no_rival_for_another():
    reaches = [Reach((0.6, 0.5), 90), Reach((0.6, 0.51), 200), Reach((0.1, 0.6), 200)]
    moves = {1: ((0.3, 0.1), (0.6, 0.5)), 2: ((0.1, 0.6), (0.1, 0.62))}
    assert _bearings(reaches, moves) == {1: 90, 2: 200}
