"""Ink It on a family's table: Umpi must be right or say why not, and never accuse."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks import sheets
from benchmarks.answers import Answer
from benchmarks.sheet_scores import accuses, same_paper
from benchmarks.tally import Note, Target
from samples.albums import family_album
from samples.sheet_photos import SheetsTruth

_TARGETS = {
    "counted exactly": Target(low=80),
    "accused": Target(high=0),
    "sure, and wrong": Target(high=2.5),
    "lost without a word": Target(high=2.5),
    "needless question": Target(high=5),
}


def score(truths: list[SheetsTruth], answers: list[Answer]) -> list[list[Note]]:
    return [list(_photo(*both)) for both in zip(truths, answers, strict=True)]


def _photo(truth: SheetsTruth, answer: Answer) -> Iterator[Note]:
    for label in truth["sheets"]:
        found = next((seen for seen in answer.sheets if same_paper(label, seen)), None)
        is_exact = found is not None and len(found.impressions) == len(label["impressions"])
        yield Note("counted exactly", is_exact)
        yield from (Note(f"counted exactly [{tag}]", is_exact) for tag in truth["tags"])
        yield Note("lost without a word", found is None and answer.problem is None)
        yield Note("accused", found is not None and accuses(label, found))
        yield Note("sure, and wrong", found is not None and found.sure and not is_exact)
        yield Note("needless question", found is not None and bool({*found.fouls} - {"wrong-ink"}))


SUITE = replace(
    sheets.SUITE,
    name="family",
    usual_seeds=40,
    album=family_album,
    score=score,
    targets={"taught": _TARGETS, "untaught": {}},
)
run = SUITE.run
