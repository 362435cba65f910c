import cmath
import math
from dataclasses import replace
from random import Random

import pytest

from tests.vision.glyphs.drawing import (
    FOUR,
    TWO,
    K,
    T,
    Y,
    arc,
    bar,
    curve,
    disc,
    laid,
    moved,
    outline,
    square,
    stamped,
    triangle,
)
from vision.glyphs.recogniser import (
    Strictness,
    best_on_sheet,
    glyph_in_layout,
    glyph_on_sheet,
    glyphs_in_layout,
    is_plain,
)

# The names that will do, since the figure may lie any way up.
CHARACTERS = {
    "T": ("T", T),
    "K": ("K", K),
    "Y": ("Y", Y),
    "4": ("4", FOUR),
    "2": ("2", TWO),
    "L": ("L", [bar(0, 100j), bar(98j, 198j), bar(190j, 100 + 190j)]),
    "A": ("A", [bar(0, -60 + 150j), bar(0, 60 + 150j), bar(-45 + 100j, 45 + 100j)]),
    "H": ("HI", [bar(0, 120j), bar(80, 80 + 120j), bar(60j, 80 + 60j)]),
    "N": ("NZ", [bar(0, 100j), bar(0, 70 + 100j), bar(70, 70 + 100j)]),
    "X": ("X", [bar(0, 80 + 100j), bar(80, 100j)]),
    "D with an arc": ("D", [bar(-65j, 65j), arc(5, 55, -90, 90)]),
    "S of two arcs": ("S", [arc(0, 40, 90, 315), arc(80j, 40, -90, 135)]),
    "P with a disc": ("P", [bar(0, 85j), bar(80j, 165j), disc(32 + 30j)]),
    "T of discs": ("T", [disc(at) for at in (-60, 0, 60, 60j, 120j)]),
    "L of squares": ("LV", [square(at) for at in (0, 60j, 120j, 60 + 120j, 120 + 120j)]),
}
PICTURES = {
    "house": [square(0), triangle(-56j)],
    "stick figure": [*moved(Y, degrees=180), disc(-120j)],
    "fence": [bar(x, x + 100j) for x in (0, 55, 110)] + [bar(-30 + 45j, 140 + 45j)],
    "rain": [bar(at, at - 25 + 80j) for at in (0, 45 + 20j, 90, 135 + 25j)],
    "lollipop": [bar(0, 100j), disc(-25j)],
    "snowman": [disc(0), disc(56j)],
    "T with a head": [*T, disc(-36j)],
    "T with its stem far off": [bar(-50, 50), bar(60j, 160j)],
    "line": [bar(0, 100), bar(100, 200)],
    "bat and ball": [bar(0, 80j), disc(70 + 40j, 38)],
}
ANGLES = range(0, 360, 37)


@pytest.mark.parametrize("name", CHARACTERS)
def test_a_character_is_caught_any_way_up_in_both_games(name):
    names, figure = CHARACTERS[name]
    for degrees in ANGLES:
        turned = moved(figure, 500 + 400j, degrees)
        for glyph in (glyph_on_sheet(stamped(turned)), glyph_in_layout(laid(turned))):
            assert glyph is not None, degrees
            assert glyph.text in set(names), degrees


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_left_alone_any_way_up_in_both_games(name):
    for degrees in ANGLES:
        turned = moved(PICTURES[name], 500 + 400j, degrees)
        assert glyph_on_sheet(stamped(turned)) is None, degrees
        assert glyph_in_layout(laid(turned)) is None, degrees


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("OK", [disc(-70 + 50j, 45), *K]),
        ("42", [*FOUR, *moved(TWO, 100)]),
        ("41", [*FOUR, bar(100, 100 + 110j)]),
        ("KIT", [*K, bar(100, 100 + 100j), *moved(T, 185)]),
    ],
)
def test_characters_side_by_side_are_read_in_order(text, figure):
    for degrees in ANGLES:
        assert glyph_on_sheet(stamped(moved(figure, degrees=degrees))).text == text, degrees


def test_characters_that_stand_in_no_line_are_no_word():
    assert glyph_on_sheet(stamped([*K, *moved(T, 170 + 120j, 45)])) is None


def test_a_sheets_character_uses_every_impression():
    assert glyph_on_sheet(stamped([*T, triangle(200 + 200j)])) is None


@pytest.mark.parametrize("figure", [[], [disc(0)], [bar(0, 100j)], [arc(0, 50, 45, 315)]])
def test_one_shape_is_never_a_character(figure):
    assert glyph_on_sheet(stamped(figure), Strictness.STRICT) is None
    assert glyph_in_layout(laid(figure), Strictness.STRICT) is None


def test_a_glyph_says_which_pieces_form_it_and_where():
    top, stem = moved(T, 600 + 300j)
    glyph = glyph_in_layout(laid([disc(0), top, square(300), stem]))
    assert glyph.members == (1, 3)
    assert math.dist((glyph.x, glyph.y), (600, 340)) < 20


def test_each_character_on_the_table_is_listed():
    found = glyphs_in_layout(laid([*T, *moved(K, 400 + 300j, 70)]))
    assert {glyph.text: glyph.members for glyph in found} == {"T": (0, 1), "K": (2, 3, 4)}


def test_a_character_must_stand_clear_of_other_pieces():
    posts = [bar(0, 200j), bar(200j, 200 + 200j), bar(200 + 200j, 200)]
    assert glyph_in_layout(laid([*posts, disc(500)])) is not None
    assert glyph_in_layout(laid([*posts, disc(100 + 80j)])) is None


def test_only_a_sure_character_is_plain_enough_to_ask_about_in_mid_round():
    glyph = glyph_in_layout(laid(K))
    assert is_plain(replace(glyph, confidence=0.995), Strictness.NORMAL)
    assert not is_plain(replace(glyph, confidence=0.9), Strictness.NORMAL)


def test_a_ring_is_seen_with_its_hole():
    ring, tail = laid([disc(0, 60), bar(12 + 12j, 72 + 72j)])
    assert glyph_in_layout([replace(ring, holes=(outline(curve(0, 40)),)), tail]).text == "Q"
    assert glyph_in_layout([ring, tail]) is None


@pytest.mark.parametrize("left", [7, 6, 5])
def test_even_a_tight_opening_circle_is_no_o_or_c(left):
    side = bar(120 - 49.3j, 120 + 49.3j)
    circle = [moved([side], degrees=seat * 360 / 7)[0] for seat in range(left)]
    assert glyph_in_layout(laid(circle, angle=359), Strictness.STRICT) is None
    assert glyph_in_layout(laid(circle, angle=40), Strictness.STRICT) is not None


def test_size_place_and_order_make_no_difference():
    usual = best_on_sheet(stamped(FOUR))
    for figure in (moved(FOUR, scale=0.1), moved(FOUR, 4000 - 900j, scale=12), FOUR[::-1]):
        other = best_on_sheet(stamped(figure))
        assert (other.text, other.confidence) == ("4", pytest.approx(usual.confidence, abs=0.02))


def test_a_dense_and_ragged_outline_reads_like_a_clean_one():
    rng = Random(1)

    def ragged(shape):
        sides = zip(shape, shape[1:] + shape[:1], strict=True)
        points = [a + (b - a) * step / 40 for a, b in sides for step in range(40)]
        return [point + cmath.rect(1.2, rng.uniform(0, math.tau)) for point in points]

    assert glyph_in_layout(laid([ragged(shape) for shape in K])).text == "K"


def test_strict_asks_about_more_than_normal_and_off_about_nothing():
    stems_drifting_aside = [[T[0], *moved(T[1:], x, x * 0.8)] for x in range(-60, 0)]
    stems_drifting_off = [[T[0], *moved(T[1:], x * 0.5j, x)] for x in range(90)]
    figures = stems_drifting_aside + stems_drifting_off
    for find, shapes in ((glyph_on_sheet, stamped), (glyph_in_layout, laid)):
        strict, normal, off = (
            {n for n, figure in enumerate(figures) if find(shapes(figure), setting)}
            for setting in Strictness
        )
        assert strict > normal > off == set()


@pytest.mark.parametrize("flat", [[], [5j], [0, 10], [0, 10, 20], [7, 7, 7, 7]])
def test_an_outline_without_area_breaks_nothing(flat):
    assert glyph_on_sheet(stamped([flat, *T])) is None
    assert glyph_in_layout(laid([flat, *T])).members == (1, 2)


def test_shapes_stacked_exactly_are_no_character():
    assert glyph_on_sheet(stamped([bar(0, 100)] * 3), Strictness.STRICT) is None


def test_a_crowded_sheet_is_not_examined():
    assert best_on_sheet(stamped(T * 20)) is None
