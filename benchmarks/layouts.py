"""Shape it: how well Umpi follows pieces that it has never seen, through whole games."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from benchmarks import layout_scores, textbook
from benchmarks.answers import Answer, AnsweredPiece
from benchmarks.photo_suite import PhotoSuite
from samples.albums import game_album
from vision.glyphs.recogniser import glyph_in_layout
from vision.pieces.results import Layout
from vision.pieces.tracker import PieceTracker
from vision.table.photo import load_photo


def taught(empty: bytes | None, photos: Sequence[bytes]) -> Iterator[Answer]:
    set_up = load_photo(BytesIO(photos[0]))
    tracker = PieceTracker(set_up.picture, load_photo(BytesIO(empty)).picture if empty else None)
    yield _answer(tracker.layout, set_up.scale)
    for photo in photos[1:]:
        yield _answer(tracker.follow(load_photo(BytesIO(photo)).picture), set_up.scale)


def untaught(empty: bytes, photos: Sequence[bytes]) -> Iterator[Answer]:
    return taught(None, photos)


def by_the_textbook(empty: bytes, photos: Sequence[bytes]) -> Iterator[Answer]:
    return map(textbook.Follower(empty).follow, photos)


def _answer(layout: Layout, scale: float) -> Answer:
    glyph = None if layout.problem else glyph_in_layout(layout.pieces)
    pieces = tuple(
        AnsweredPiece(p.id, (float(p.x * scale), float(p.y * scale)), bool(p.flipped), p.under)
        for p in layout.pieces
    )
    return Answer(
        problem=layout.problem,
        pieces=pieces,
        moved=layout.moved,
        fouls=tuple(foul.kind for foul in layout.fouls),
        glyph=glyph.text if glyph else None,
    )


SUITE = PhotoSuite(
    name="layouts",
    unit="game",
    usual_seeds=200,
    album=game_album,
    readers={"taught": taught, "untaught": untaught, "textbook": by_the_textbook},
    score=layout_scores.score,
    targets=layout_scores.TARGETS,
)
run = SUITE.run
