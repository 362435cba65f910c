"""Ink It: how well Umpi reads the sheets of kits that it has never seen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO

import numpy as np

from benchmarks import sheet_scores, textbook
from benchmarks.answers import Answer, AnsweredImpression, AnsweredSheet
from benchmarks.photo_suite import PhotoSuite
from samples.albums import sheets_album
from vision.glyphs.recogniser import glyph_on_sheet
from vision.sheets.kit import Kit
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import Sheet
from vision.table.photo import load_photo


def taught(teaching: bytes, photos: Sequence[bytes]) -> Iterator[Answer]:
    """Where the teaching photo is refused, the kit's photos are read untaught."""
    kit = None
    with suppress(LearnError):
        kit = learn_kit(load_photo(BytesIO(teaching)).picture)
    return (_read(photo, kit) for photo in photos)


def untaught(teaching: bytes, photos: Sequence[bytes]) -> Iterator[Answer]:
    return (_read(photo, None) for photo in photos)


def by_the_textbook(teaching: bytes, photos: Sequence[bytes]) -> Iterator[Answer]:
    return map(textbook.read_sheets, photos)


def _read(file: bytes, kit: Kit | None) -> Answer:
    photo = load_photo(BytesIO(file))
    reading = read_sheets(photo.picture, kit)
    return Answer(reading.problem, tuple(_seen(sheet, photo.scale) for sheet in reading.sheets))


def _seen(sheet: Sheet, scale: float) -> AnsweredSheet:
    glyph = glyph_on_sheet(sheet.impressions)
    x, y = (np.mean(sheet.corners, axis=0) * scale).tolist()
    impressions = tuple(
        AnsweredImpression(mark.stamp, mark.ink, (float(mark.x * scale), float(mark.y * scale)))
        for mark in sheet.impressions
    )
    return AnsweredSheet(
        (x, y),
        impressions,
        bool(sheet.sure),
        sheet.fouls,
        glyph.text if glyph else None,
        int(sheet.least_count),
    )


SUITE = PhotoSuite(
    name="sheets",
    unit="kit",
    usual_seeds=60,
    album=sheets_album,
    readers={"taught": taught, "untaught": untaught, "textbook": by_the_textbook},
    score=sheet_scores.score,
    targets=sheet_scores.TARGETS,
)
run = SUITE.run
