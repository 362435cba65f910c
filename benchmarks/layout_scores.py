"""What counts as following Shape it's pieces well."""

from collections.abc import Iterator

from benchmarks.answers import Answer, glyph_notes, pair
from benchmarks.tally import Note, Target
from samples.games import LayoutTruth

TARGETS = {
    "taught": {
        "track: set-up learnt": Target(low=95),
        "track: moves exact": Target(low=97),
        "track: pieces placed": Target(low=98),
        "track: stacking right": Target(low=90),
        "track: side up right": Target(low=98),
        "track: photos with a piece too many": Target(high=2),
        "track: hands noticed": Target(low=95),
        "track: clear photos refused": Target(high=2),
        "track: fouls caught": Target(low=90),
        "track: fair play flagged": Target(high=1),
        "glyph: caught": Target(low=75),
        "glyph: picture flagged": Target(high=3),
    },
    "untaught": {
        "track: set-up learnt": Target(low=80),
        "track: moves exact": Target(low=80),
        "track: fair play flagged": Target(high=1),
    },
}
_SAME_PIECE, _WELL_PLACED = 0.5, 0.25  # how far off a centroid may be, in sizes


def score(truths: list[LayoutTruth], answers: list[Answer]) -> list[list[Note]]:
    start, learnt = truths[0]["pieces"], answers[0].pieces
    pairs = pair(start, [piece.at for piece in learnt], _SAME_PIECE)
    ids = {learnt[j].id: start[i]["id"] for i, j in pairs.items()}
    all_learnt = len(ids) == len(start) == len(learnt)
    set_up = [Note("track: set-up learnt", all_learnt)]
    set_up += [Note(f"track: set-up learnt [{tag}]", all_learnt) for tag in truths[0]["tags"][1:]]
    later = zip(truths[1:], answers[1:], strict=True)
    return [set_up, *(list(_photo(truth, answer, ids)) for truth, answer in later)]


def _photo(truth: LayoutTruth, answer: Answer, ids: dict[int, int]) -> Iterator[Note]:
    """`ids` maps the reader's piece ids to the labels'."""
    refused, tags = answer.problem is not None, truth["tags"]
    if truth["blocked"]:
        yield Note(
            "track: hands noticed" if "hand" in tags else "track: blur or dark refused", refused
        )
        return
    if "borderline" in tags:
        yield Note("track: borderline photos refused", refused)
        if refused:
            return
    else:
        yield Note("track: clear photos refused", refused)

    exact = not refused and {ids.get(id_) for id_ in answer.moved} == set(truth["moved"])
    yield Note("track: moves exact", exact)
    yield from (Note(f"track: moves exact [{tag}]", exact) for tag in tags)
    yield from _pieces(truth, answer, ids)
    for foul in truth["fouls"]:
        caught = foul in answer.fouls and set(answer.fouls) <= set(truth["fouls"])
        yield Note("track: fouls caught", caught)
        yield Note(f"track: fouls caught [{foul}]", caught)
    if not truth["fouls"]:
        yield Note("track: fair play flagged", bool(answer.fouls))
    yield from glyph_notes(truth["glyph"], answer.glyph)


def _pieces(truth: LayoutTruth, answer: Answer, ids: dict[int, int]) -> Iterator[Note]:
    yield Note("track: photos with a piece too many", len(answer.pieces) > len(truth["pieces"]))
    found = {ids.get(piece.id): piece for piece in answer.pieces}
    for label in truth["pieces"]:
        seen = found.get(label["id"])
        yield Note("track: pieces placed", bool(seen and pair([label], [seen.at], _WELL_PLACED)))
        if seen:
            yield Note("track: side up right", seen.flipped == label["flipped"])
        above = {ids.get(other) for other in seen.under} if seen else set()
        if "under" in label and (label["under"] or above):
            yield Note("track: stacking right", above == set(label["under"]))
