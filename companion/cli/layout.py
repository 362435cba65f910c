"""`umpi layout`: follows the pieces through photos."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from companion.cli.output import Answer, Output, answer_for, explain, in_photo
from companion.cli.status import FAIR, FLAGGED, UNUSABLE
from vision.glyphs.recogniser import glyph_in_layout
from vision.overlays import draw_layout
from vision.pieces.results import Layout
from vision.pieces.tracker import PieceTracker
from vision.table.photo import Photo, PhotoError, load_photo
from vision.table.problems import Problem


def run(args: Namespace) -> int:
    output = Output(args.json, _describe, args.draw)
    empty = _empty_table(args.empty)
    status = UNUSABLE if args.empty and empty is None else FAIR
    for answer in _follow(args.setup, args.photos, empty, output):
        output.say(answer)
        flagged = answer["fouls"] or answer["glyph"]
        status = max(status, UNUSABLE if answer["problem"] else FLAGGED if flagged else FAIR)
    return UNUSABLE if output.lost_a_drawing else status


def _follow(
    setup_name: str, names: list[str], empty: Photo | None, output: Output
) -> Iterator[Answer]:
    try:
        setup = load_photo(Path(setup_name))
        if empty and empty.size != setup.size:
            advice = "The empty table's photo is not the size of the set-up's. Use the same camera."
            yield from _without_set_up([setup_name, *names], advice)
            return
        tracker = PieceTracker(setup.picture, empty.picture if empty else None)
        output.draw(setup_name, lambda: draw_layout(setup.picture, tracker.layout))
    except Exception as error:
        yield from _without_set_up([setup_name, *names], f"{setup_name}: {explain(error)[1]}")
        return
    if tracker.layout.problem:
        cause = tracker.setup_problem or Problem.NO_SET_UP
        yield from _without_set_up([setup_name, *names], f"{setup_name}: {cause.advice}")
        return
    answer = _answer(setup_name, tracker.layout, setup.scale)
    warning = tracker.set_up_warning()
    yield answer | {"warning": warning, "advice": warning.advice} if warning else answer
    for name in names:
        before = tracker.fork()
        try:
            answer = _next_answer(name, tracker, setup, output)
        except Exception as error:
            tracker, (problem, advice) = before, explain(error)
            unchanged = Layout(tracker.layout.pieces, problem=problem)
            answer = _answer(name, unchanged, setup.scale, advice)
        yield answer


def _next_answer(name: str, tracker: PieceTracker, setup: Photo, output: Output) -> Answer:
    photo = load_photo(Path(name))
    if photo.size == setup.size:
        layout = tracker.follow(photo.picture)
    else:
        layout = Layout(tracker.layout.pieces, problem=Problem.WRONG_SIZE)
    output.draw(name, lambda: draw_layout(photo.picture, layout))
    return _answer(name, layout, setup.scale)


def _empty_table(name: str | None) -> Photo | None:
    try:
        return load_photo(Path(name)) if name else None
    except PhotoError as error:
        print(f"umpi: going on without --empty {name}: {error.advice}", file=sys.stderr)
        return None


def _without_set_up(names: list[str], advice: str) -> list[Answer]:
    return [_answer(name, Layout(problem=Problem.NO_SET_UP), 1.0, advice) for name in names]


def _answer(name: str, layout: Layout, scale: float, advice: str | None = None) -> Answer:
    glyph = None if layout.problem else glyph_in_layout(layout.pieces)
    return answer_for(name, layout.problem, advice) | {
        "moved": list(layout.moved),
        "fouls": sorted({foul.kind for foul in layout.fouls}),
        "glyph": glyph.text if glyph else None,
        "pieces": [
            {
                "id": piece.id,
                "x": in_photo(piece.x, scale),
                "y": in_photo(piece.y, scale),
                "angle": round(float(piece.angle), 1),
                "flipped": bool(piece.flipped),
                "under": list(piece.under),
            }
            for piece in layout.pieces
        ],
    }


def _describe(answer: Answer) -> str:
    moved = ", ".join(map(str, answer["moved"]))
    parts = [f"{len(answer['pieces'])} pieces", f"moved: {moved}" if moved else "nothing moved"]
    parts += [
        f"{piece['id']} is under {' and '.join(map(str, piece['under']))}"
        for piece in answer["pieces"]
        if piece["under"]
    ]
    flags = answer["fouls"] + ([f"looks like {answer['glyph']}"] if answer["glyph"] else [])
    advice = f". {answer['advice']}" if "warning" in answer else ""
    return "; ".join(parts) + "".join(f"  [{flag}]" for flag in flags) + advice
