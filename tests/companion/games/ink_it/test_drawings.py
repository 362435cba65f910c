import cmath

import pytest

from companion.games.ink_it.drawings import Drawing, Likeness, recognise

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


PILE = tuple(1.15 * corner + 0.2 for corner in PAPER)


@pytest.mark.parametrize("marks", [CAR[1:], CAR[1:3]])
def test_the_top_sheet_of_a_pile_is_known_though_its_edges_are_not_its_own(marks):
    piled = drawing(marks, at=6, turn=1, paper=PILE)
    assert recognise([piled], [drawing(marks)]) == {0: Likeness(0, has_new_ink=False)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CAR, CAR[:2]),
        (CAR[:1], CAR[:1]),
        (CAR[:2], [(stamp, place + 0.3j) for stamp, place in CAR[:2]]),
        (CAR, [*CAR[:3], ("circle", 0.46 + 0.44j)]),
    ],
    ids=["a part", "one impression", "a pair, elsewhere on the paper", "a close copy"],
)
def test_a_drawing_that_was_cleared_away_does_not_claim_its_lookalike(old, new):
    known, seen = [drawing(old)], [drawing(new, at=5)]
    assert recognise(seen, known)
    assert not recognise(seen, known, gone=known)


def test_a_drawing_that_was_cleared_away_can_come_back():
    known = [drawing(CAR)]
    assert recognise([drawing(CAR, at=5, turn=2, paper=PILE)], known, gone=known)


def test_a_drawing_elsewhere_with_another_stamp_is_no_recount():
    assert recognise([drawing([*CAR[:3], ("triangle", 0.5j)], at=4)], [drawing(CAR)]) == {}


def test_a_small_drawing_comes_back_only_at_its_own_spot_on_the_paper():
    known = [drawing(CAR[:3])]
    copy = drawing([(stamp, place + 0.3j) for stamp, place in CAR[:3]], at=5)
    assert not recognise([copy], known, gone=known)
    assert recognise([drawing(CAR[:3], at=5, turn=2)], known, gone=known)


def test_ink_that_perspective_shrinks_with_its_paper_is_the_same_ink():
    marks, paper = [(stamp, 0.92 * place) for stamp, place in CAR], [0.92 * c for c in PAPER]
    recounted = drawing(marks, at=5, paper=paper, inked=4 * 0.92**2)
    assert recognise([recounted], [drawing(CAR[:3], inked=4)]) == {0: Likeness(0, False)}
