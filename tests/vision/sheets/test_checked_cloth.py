"""A checked cloth has edges and colours of its own, right beside the paper's."""

import numpy as np
import pytest

from vision.sheets.paper.margin import table_among
from vision.sheets.paper.snapping import snap_to_edges

PAPER, RED, PINK, WHITE = (235, 235, 235), (50, 50, 190), (140, 140, 215), (225, 225, 225)
CORNERS = np.float32([[100, 100], [300, 100], [300, 300], [100, 300]]) - 0.5


def on_gingham(row_begins_at):
    y, x = np.mgrid[:400, :400]
    dyed = ((y - row_begins_at) // 30 % 2) + (x // 30 % 2)
    picture = np.array([WHITE, PINK, RED], np.uint8)[dyed]
    picture[100:300, 100:300] = PAPER
    return picture


def test_a_side_snaps_to_the_paper_and_not_to_a_row_of_checks():
    guess = CORNERS - [[0, 4], [0, 4], [0, 0], [0, 0]]
    snapped = snap_to_edges(on_gingham(row_begins_at=93), guess, reach_px=8)
    assert snapped[:2, 1] == pytest.approx(CORNERS[:2, 1], abs=1.5)


def test_a_check_inside_a_poor_outline_is_table_and_ink_at_the_edge_is_not():
    picture = on_gingham(row_begins_at=80)
    picture[288:300, 122:148] = RED  # half a stamp, beside a white check
    flat = picture[90:300, 100:300]
    marks = flat[..., 0] < 200
    table = table_among(marks, flat, picture, np.array([[1, 0, 100], [0, 1, 90], [0, 0, 1.0]]))
    assert marks[:10].any()
    assert (table[:10] == marks[:10]).all()
    assert not table[10:].any()
