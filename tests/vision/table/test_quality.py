import cv2
import numpy as np
import pytest

from vision.table.problems import Problem
from vision.table.quality import glare_mask, picture_problem, thumbnail


def _table(colour=(60, 100, 150)):
    return np.full((1232, 1640, 3), colour, np.uint8)


def _with_a_sheet(paper=230):
    picture = _table()
    picture[400:800, 600:1000] = paper
    return cv2.circle(picture, (800, 600), 40, (60, 50, 200), cv2.FILLED)


def _striped():
    picture = _with_a_sheet()
    for x in [*range(0, 580, 60), *range(1020, 1640, 60)]:
        picture[:, x : x + 30] = 235
    return picture


def _soft_shadow():
    return cv2.blur(
        cv2.circle(_table((220,) * 3), (800, 600), 300, (120,) * 3, cv2.FILLED), (61, 61)
    )


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (_with_a_sheet, None),
        (_table, None),
        (_striped, None),
        (_soft_shadow, None),
        (lambda: _with_a_sheet() // 4, None),
        (lambda: _with_a_sheet() // 12, Problem.DARK),
        (lambda: cv2.GaussianBlur(_with_a_sheet(), (0, 0), 9), Problem.BLUR),
        (lambda: cv2.blur(_with_a_sheet(), (41, 1)), Problem.BLUR),
        (lambda: _table((255,) * 3), Problem.GLARE),
    ],
    ids=["sharp", "bare", "striped", "shadow", "dim", "dark", "unfocused", "shaken", "washed out"],
)
def test_what_is_wrong_with_a_picture(make, problem):
    assert picture_problem(make()) is problem


def test_glare_fades_out_whereas_overexposed_paper_has_an_edge():
    spot = cv2.blur(cv2.circle(_table((0,) * 3), (800, 600), 200, (255,) * 3, -1), (201, 201))
    assert glare_mask(thumbnail(cv2.add(_table(), spot)))[200, 267]
    assert not glare_mask(thumbnail(_with_a_sheet(paper=255))).any()


@pytest.mark.parametrize(
    ("size", "small"),
    [((1232, 1640), (412, 548)), ((1296, 2304), (411, 730)), ((60, 60), (548, 548))],
)
def test_a_thumbnail_keeps_the_scale_of_the_short_side(size, small):
    assert thumbnail(np.zeros((*size, 3), np.uint8)).shape[:2] == small
