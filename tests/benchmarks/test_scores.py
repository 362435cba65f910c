from dataclasses import replace

import pytest

from benchmarks import layout_scores, sheet_scores
from benchmarks.answers import Answer, AnsweredImpression, AnsweredPiece, AnsweredSheet, pair
from benchmarks.tally import Note, Tally, Target, table

RED_CIRCLE = AnsweredImpression("circle", "red", (50, 50))
SEEN = AnsweredSheet((50, 50), (RED_CIRCLE,))
NOT_FOUND = {"sheets found", "sheets found [white table]"}
DOUBLED = replace(SEEN, impressions=(RED_CIRCLE,) * 2)


def missed(notes, targets):
    tally = Tally()
    tally.add(notes)
    return {measure.split(": ")[1] for measure in tally.short_of(targets["taught"])}


def sheet_misses(answer, tags=(), photo_tags=(), readable=True):
    sheet = {
        "corners": [[0, 0], [100, 0], [100, 100], [0, 100]],
        "tags": list(tags),
        "glyph": None,
        "impressions": [{"stamp": "circle", "ink": "red", "x": 50, "y": 50, "size": 20}],
    }
    truth = {"readable": readable, "tags": ["white-table", *photo_tags], "sheets": [sheet]}
    return missed(sheet_scores.score([truth], [answer])[0], sheet_scores.TARGETS)


@pytest.mark.parametrize(
    ("seen", "tags", "misses"),
    [
        ([SEEN], [], set()),
        ([], [], {*NOT_FOUND, "exact", "impressions named and placed"}),
        ([DOUBLED], [], {"exact", "could be called", "accused", "sure, and too high"}),
        ([replace(DOUBLED, sure=False, least_count=1)], [], {"exact"}),
        ([SEEN, AnsweredSheet((300, 50))], [], set()),
        ([SEEN, replace(SEEN, centre=(300, 50))], [], {"photos with a phantom sheet"}),
        ([AnsweredSheet((50, 50))], ["stacked"], set()),
        ([DOUBLED], ["stacked"], {"accused", "sure, and too high"}),
        ([replace(SEEN, fouls=("smear",))], [], {"clean sheet flagged"}),
        ([replace(SEEN, fouls=("foreign-mark",))], ["pen"], set()),
        ([replace(SEEN, fouls=("foreign-mark", "smear"))], ["pen"], {"caught"}),
        ([replace(SEEN, glyph="O")], [], {"picture flagged"}),
    ],
)
def test_what_a_reading_of_sheets_is_faulted_for(seen, tags, misses):
    assert sheet_misses(Answer(sheets=tuple(seen)), tags) == misses


def test_refusing_is_right_for_unreadable_photos_and_allowed_for_borderline_ones():
    refusal, misreading = Answer(problem="blur"), Answer(sheets=(DOUBLED,))
    assert sheet_misses(refusal, readable=False) == set()
    assert sheet_misses(misreading, readable=False) == {"unreadable photos refused"}
    assert "readable photos refused" in sheet_misses(refusal)
    assert sheet_misses(refusal, photo_tags=["borderline"]) == set()
    assert "exact" in sheet_misses(misreading, photo_tags=["borderline"])


def layout(second_x, under, **more):
    pieces = [
        {"id": 0, "x": 0, "y": 0, "size": 40, "flipped": False, "under": under},
        {"id": 1, "x": second_x, "y": 0, "size": 40, "flipped": False, "under": []},
    ]
    plain = {"tags": ["move"], "blocked": False, "moved": [], "fouls": [], "glyph": None}
    return plain | {"pieces": pieces} | more


LEARNT = Answer(
    pieces=(AnsweredPiece(7, (0, 0)), AnsweredPiece(3, (100, 0)))
)  # ids are the reader's own
LOWER, UPPER = AnsweredPiece(7, (0, 0), under=(3,)), AnsweredPiece(3, (20, 0))
FOLLOWED = Answer(pieces=(LOWER, UPPER), moved=(3,))


@pytest.mark.parametrize(
    ("change", "truth", "misses"),
    [
        ({}, {}, set()),
        ({"moved": (3, 7)}, {}, {"moves exact"}),
        ({"pieces": (replace(LOWER, under=()), UPPER)}, {}, {"stacking right"}),
        ({"pieces": (LOWER, replace(UPPER, at=(35, 0)))}, {}, {"pieces placed"}),
        ({"pieces": (LOWER, replace(UPPER, flipped=True))}, {}, {"side up right"}),
        ({"fouls": ("covered",)}, {}, {"fair play flagged"}),
        ({}, {"fouls": ["covered"]}, {"fouls caught"}),
        ({"problem": "hand"}, {}, {"clear photos refused", "moves exact"}),
        ({"problem": "hand"}, {"blocked": True, "tags": ["hand"]}, set()),
        ({}, {"blocked": True, "tags": ["hand"]}, {"hands noticed"}),
    ],
)
def test_what_following_pieces_is_faulted_for(change, truth, misses):
    truths = [layout(100, []), layout(20, [1], moved=[1], **truth)]
    set_up, move = layout_scores.score(truths, [LEARNT, replace(FOLLOWED, **change)])
    assert missed(set_up + move, layout_scores.TARGETS) == misses


def test_a_set_up_with_a_piece_short_is_not_learnt():
    (notes,) = layout_scores.score([layout(100, [])], [Answer(pieces=LEARNT.pieces[:1])])
    assert missed(notes, layout_scores.TARGETS) == {"set-up learnt"}


def test_pairing_takes_the_nearest_first_and_uses_each_point_once():
    labels = [{"x": x, "y": 0, "size": 10} for x in (0, 4, 50)]
    assert pair(labels, [(3, 0), (70, 0)], reach=0.6) == {1: 0}


def test_the_table_marks_only_what_is_short():
    tally = Tally()
    tally.add(Note(name, happened) for name in ("a", "b") for happened in (True, True, True, False))
    rows = table({"ours": tally}, {"ours": {"a": Target(low=75), "b": Target(high=70)}})
    assert [row.split() for row in rows.splitlines()[1:]] == [
        ["a", "75.0%", "(30.1-95.4)", "3/4", ">=", "75%"],
        ["b", "75.0%", "(30.1-95.4)", "3/4", "<=", "70%", "SHORT"],
    ]


def test_misses_that_all_come_from_one_kit_widen_the_interval():
    spread, lumped = Tally(), Tally()
    for kit in range(10):
        spread.add(Note("exact", sheet > 0) for sheet in range(10))
        lumped.add(Note("exact", kit > 0) for _ in range(10))
    # Wilson's intervals for 90 of 100, and for 9 of 10.
    assert spread.interval("exact") == pytest.approx((82.6, 94.5), abs=0.05)
    assert lumped.interval("exact") == pytest.approx((59.6, 98.2), abs=0.05)
