import cmath

import pytest

from companion.eyes.drawings import Drawing, Likeness, recognise

PAPER = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)
CAR = [("square", -0.2), ("square", 0.2), ("circle", -0.4 + 0.4j), ("circle", 0.4 + 0.4j)]


def drawing(marks, at=0, turn=0.0, inked=None, paper=PAPER, first_corner=0):
    def place(point):
        return at + point * cmath.rect(1, turn)

    corners = tuple(map(place, paper[first_corner:] + paper[:first_corner]))
    ink = 0.35 * (inked or len(marks)) ** 0.5
    return Drawing(corners, tuple((stamp, place(point)) for stamp, point in marks), ink)


@pytest.mark.parametrize(
    "again",
    [
        drawing(CAR),
        drawing(CAR, at=5 + 2j, turn=2.1, first_corner=3),
        drawing([*CAR, ("square", 0)], at=4, inked=4),
        drawing(CAR[:3], inked=4),
        drawing(CAR[1::2], at=3, turn=1, paper=(-1j, 1 - 1j, 1 + 1j, 1j)),
    ],
    ids=["in place", "moved", "counted higher", "counted lower", "half covered"],
)
def test_an_old_drawing_is_known_again(again):
    assert recognise([again], [drawing(CAR)]) == {0: Likeness(0, has_new_ink=False)}


def test_new_ink_is_told_from_a_recount():
    more = drawing([*CAR, ("triangle", -0.6j)], at=3)
    assert recognise([more], [drawing(CAR)]) == {0: Likeness(0, has_new_ink=True)}


@pytest.mark.parametrize(
    "marks",
    [
        [("triangle", -0.3j), ("square", 0.1j)],
        [("circle", -0.4 - 0.6j), ("circle", 0.4 - 0.6j)],
        [("circle", 0)],
    ],
)
def test_another_drawing_in_the_same_place_is_new(marks):
    assert recognise([drawing(marks)], [drawing(CAR)]) == {}


def test_a_copy_beside_the_original_is_new():
    found = recognise([drawing(CAR, at=4), drawing(CAR)], [drawing(CAR)])
    assert found == {1: Likeness(0, has_new_ink=False)}


def test_a_sheet_with_only_pen_marks_is_known_wherever_it_lies():
    assert recognise([drawing([], at=5)], [drawing([])]) == {0: Likeness(0, has_new_ink=False)}
