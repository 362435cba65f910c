import cmath

import pytest
from msgspec import structs

from companion.games.ink_it import drawings
from tests.observations import sheet

CAR = sheet(4)


def moved(seen, place, corners=None):
    """`place` maps each point of the view, as a complex number."""

    def spot(x, y):
        point = place(complex(x, y))
        return point.real, point.imag

    impressions = tuple(
        structs.replace(each, **dict(zip("xy", spot(each.x, each.y), strict=True)))
        for each in seen.drawing.impressions
    )
    corners = corners or tuple(spot(*corner) for corner in seen.corners)
    drawing = structs.replace(seen.drawing, corners=corners, impressions=impressions)
    return structs.replace(seen, drawing=drawing)


@pytest.mark.parametrize("first_corner", range(4))
@pytest.mark.parametrize(
    "place",
    [
        lambda point: point * cmath.rect(0.9, 2.1) + 1,
        lambda point: point / (1 + 1.5 * point.real),
    ],
    ids=["turned and shrunk", "in perspective"],
)
def test_a_drawing_is_the_same_however_it_lies(place, first_corner):
    corners = moved(CAR, place).corners
    assert drawings.is_same_drawing(
        moved(CAR, place, corners[first_corner:] + corners[:first_corner]), CAR
    )


def test_a_copy_half_a_centimetre_off_is_not_the_same_unless_the_edges_are_ignored():
    copy = moved(CAR, lambda point: point + 0.008, CAR.corners)
    assert not drawings.is_same_drawing(copy, CAR)
    assert (drawings.shared_on_paper(copy, CAR), drawings.shared_anywhere(copy, CAR)) == (0, 4)


def test_new_ink_is_told_from_a_recount():
    more = sheet(5)
    recounted = structs.replace(more, drawing=structs.replace(more.drawing, ink=CAR.drawing.ink))
    assert drawings.has_ink_added(more, CAR)
    assert not drawings.has_ink_added(recounted, CAR)
    assert not drawings.has_ink_added(sheet(5, picture=1), CAR)
