"""What counts as reading stamped sheets well."""

import math
from collections.abc import Iterator

import numpy as np

from benchmarks.answers import Answer, AnsweredSheet, glyph_notes, pair
from benchmarks.tally import Note, Target
from samples.sheet_labels import SheetLabel
from samples.sheet_photos import SheetsTruth

TARGETS = {
    "taught": {
        "count: sheets found": Target(low=99),
        "count: sheets found [white table]": Target(low=97),
        "count: accused": Target(high=0.3),
        "count: photos with a phantom sheet": Target(high=1),
        "count: exact": Target(low=97),
        "count: exact [overlap-same]": Target(low=95),
        "count: sure, and too high": Target(high=0.5),
        "count: sure, and too low": Target(high=2),
        "count: could be called": Target(low=94),
        "count: impressions named and placed": Target(low=95),
        "count: unreadable photos refused": Target(low=85),
        "count: readable photos refused": Target(high=1),
        "foul: caught": Target(low=85),
        "foul: clean sheet flagged": Target(high=0.5),
        "glyph: caught": Target(low=90),
        "glyph: picture flagged": Target(high=3),
    },
    "untaught": {
        "count: sheets found": Target(low=85),
        "count: exact": Target(low=92),
        "count: accused": Target(high=0.5),
        "count: sure, and too high": Target(high=1),
    },
}
_FOUL_OF_TAG = {"wrong-ink": "wrong-ink", "smear": "smear", "pen": "foreign-mark"}
_TROUBLES = ("hand", "blur", "dark", "glare", "too-far")
_SAME_PAPER, _SAME_IMPRESSION = 0.25, 0.6  # how far off a centre may be, in sides and in sizes


def score(truths: list[SheetsTruth], answers: list[Answer]) -> list[list[Note]]:
    return [list(_photo(*both)) for both in zip(truths, answers, strict=True)]


def _photo(truth: SheetsTruth, answer: Answer) -> Iterator[Note]:
    refused, tags = answer.problem is not None, truth["tags"]
    if not truth["readable"]:
        yield Note("count: unreadable photos refused", refused)
        yield from (Note(f"count: refused [{tag}]", refused) for tag in _TROUBLES if tag in tags)
        return
    if "borderline" in tags:
        yield Note("count: borderline photos refused", refused)
        if refused:
            return
    else:
        yield Note("count: readable photos refused", refused)
    table = "white table" if "white-table" in tags else "other tables"
    spare = list(answer.sheets)
    for index, label in enumerate(truth["sheets"]):
        found = next((seen for seen in spare if same_paper(label, seen)), None)
        if found:
            spare.remove(found)
        notes = [
            Note("count: sheets found", found is not None),
            Note(f"count: sheets found [{table}]", found is not None),
            *_count(label, found, tags),
            *_fouls(label, found),
        ]
        yield from (note._replace(sheet=index) for note in notes)
    # A word card taken for a blank sheet accuses nobody; a phantom is one said to bear ink.
    yield Note("count: photos with a phantom sheet", any(seen.impressions for seen in spare))


def same_paper(label: SheetLabel, seen: AnsweredSheet) -> bool:
    corners = label["corners"]
    return math.dist(np.mean(corners, axis=0), seen.centre) < _SAME_PAPER * math.dist(*corners[:2])


def accuses(label: SheetLabel, found: AnsweredSheet) -> bool:
    is_false_ink = "wrong-ink" in found.fouls and "wrong-ink" not in label["tags"]
    return _called(found) > len(label["impressions"]) or is_false_ink


def _called(found: AnsweredSheet) -> int:
    return len(found.impressions) if found.least_count is None else found.least_count


def _count(label: SheetLabel, found: AnsweredSheet | None, photo_tags: list[str]) -> Iterator[Note]:
    seen = found.impressions if found else ()
    surplus = len(seen) - len(label["impressions"])
    exact = found is not None and surplus == 0
    if found:
        yield Note("count: accused", accuses(label, found))
        yield Note("count: sure, and too high", found.sure and surplus > 0)
    if "stacked" in label["tags"]:
        yield Note("count: exact [stacked]", exact)
        return
    yield Note("count: exact", exact)
    yield from (Note(f"count: exact [{tag}]", exact) for tag in label["tags"] + photo_tags)
    if found:
        yield Note("count: sure, and too low", found.sure and surplus < 0)
        yield Note("count: could be called", _called(found) == len(label["impressions"]))
    for kind in sorted({(mark["stamp"], mark["ink"]) for mark in label["impressions"]}):
        labelled = [mark for mark in label["impressions"] if (mark["stamp"], mark["ink"]) == kind]
        points = [mark.at for mark in seen if (mark.stamp, mark.ink) == kind]
        pairs = pair(labelled, points, _SAME_IMPRESSION)
        for index in range(len(labelled)):
            yield Note("count: impressions named and placed", index in pairs)


def _fouls(label: SheetLabel, found: AnsweredSheet | None) -> Iterator[Note]:
    planted = {_FOUL_OF_TAG[tag] for tag in label["tags"] if tag in _FOUL_OF_TAG}
    called = set(found.fouls if found else ())
    for foul in planted:
        caught = foul in called and called <= planted
        yield Note("foul: caught", caught)
        yield Note(f"foul: caught [{foul}]", caught)
    if found and not planted:
        may_be_asked = {"smear"} if "slip" in label["tags"] else set()
        yield Note("foul: clean sheet flagged", bool(called - may_be_asked))
    if found or label["glyph"] is not None:
        yield from glyph_notes(label["glyph"], found.glyph if found else None)
