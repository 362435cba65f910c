"""Reads Ink It's sheets for the referee, and looks twice at any sheet that could be called."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import cv2
import numpy as np
from msgspec import structs

from companion.engine.observer import Reading, ReadOptions, Spot, in_widths, spot_of
from companion.games.ink_it import drawings
from companion.games.ink_it.observations import (
    ReadSheets,
    SeenDrawing,
    SeenImpression,
    SeenSheet,
    SheetsSeen,
)
from companion.games.ink_it.rules import limit_in
from vision.glyphs.recogniser import Strictness, glyph_on_sheet
from vision.sheets.ink.inks import INK_OF
from vision.sheets.kit import Kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets
from vision.sheets.results import Impression, Sheet, SheetFoul, SheetsReading
from vision.table.earlier import EarlierTable
from vision.types import Outline, Picture

_OUTLINE_ERROR = 0.015  # as a share of an outline's length: finer than the OLED can show

_Impressions = tuple[Impression, ...]


@dataclass(frozen=True, eq=False)
class InkItObserver:
    kit: Kit | None = None
    reader: LiveSheetReader = field(default_factory=lambda: LiveSheetReader(None))
    first_looks: tuple[SeenSheet, ...] = ()  # of the sheets that are being read a second time
    # The reader repeats an unchanged sheet's reading. For each such reading that was accepted:
    # the first look that it was checked against, or None if it needed none.
    accepted: Mapping[_Impressions, SeenSheet | None] = field(default_factory=dict)

    def read(
        self, picture: Picture, task: ReadSheets, options: ReadOptions
    ) -> tuple[Reading[SheetsSeen], Self]:
        if options.is_upload:  # there is no second picture to look at
            result = read_sheets(picture, options.kit)
            return _reading(
                result, _seen_sheets(result, picture, task, options), picture, task, True
            ), self
        reader = self.reader.fork() if options.kit is self.kit else LiveSheetReader(options.kit)
        result = reader.read(picture)
        after = replace(self, kit=options.kit, reader=reader)
        if result.problem:
            return Reading(trouble=result.problem, result=result), after

        sheets, accepted, suspects = [], {}, {}
        seen_sheets = _seen_sheets(result, picture, task, options)
        for sheet, seen in zip(result.sheets, seen_sheets, strict=True):
            first = self.accepted.get(sheet.impressions) or self._first_look_at(seen)
            is_known = bool(sheet.impressions) and sheet.impressions in self.accepted
            if first or is_known or seen.left_over or not _could_be_called(seen, task):
                accepted[sheet.impressions] = first
            else:
                suspects[sheet] = seen
            sheets.append(_agreed(first, seen) if first else seen)
        accepted.pop((), None)  # sheets with no impressions cannot be told apart by them
        reader.forget(suspects)
        first_looks = (*self.first_looks, *suspects.values()) if suspects else ()
        reading = replace(
            _reading(result, sheets, picture, task, False),
            kit_on_offer=None if options.kit else reader.worked_out_kit(),
            drifted_inks=result.drifted,
            is_provisional=bool(suspects),
        )
        return reading, replace(after, first_looks=first_looks, accepted=accepted)

    def save(self) -> None:
        """The journal holds all that Ink It needs after a restart."""

    def _first_look_at(self, sheet: SeenSheet) -> SeenSheet | None:
        """None if it has been moved or stamped since, for then this is the first look at it."""
        same = (
            first
            for first in self.first_looks
            if drawings.lies_at(sheet, first) and drawings.has_as_much_ink(sheet, first)
        )
        return next(same, None)


def _reading(
    result: SheetsReading,
    sheets: Sequence[SeenSheet],
    picture: Picture,
    task: ReadSheets,
    is_upload: bool,
) -> Reading[SheetsSeen]:
    seen = SheetsSeen(task.turn, is_upload, in_widths(picture.shape[0], picture), tuple(sheets))
    return Reading(None if result.problem else seen, result.problem, result)


def _could_be_called(sheet: SeenSheet, task: ReadSheets) -> bool:
    is_over = sheet.least_count + sheet.maybe_dragged > limit_in(task.turn)
    return task.drawing and (is_over or bool(sheet.fouls) or sheet.letter)


def _agreed(first: SeenSheet, second: SeenSheet) -> SeenSheet:
    """Only what both looks found. Where they differ, the sheet is unsure, and Umpi says so."""
    least = min(first.least_count, second.least_count)
    least_if_undragged = min(each.least_count + each.maybe_dragged for each in (first, second))
    is_alike = (first.count, first.fouls) == (second.count, second.fouls)
    return structs.replace(
        second,
        least_count=least,
        maybe_dragged=least_if_undragged - least,
        sure=first.sure and second.sure and is_alike,
        fouls=tuple(foul for foul in second.fouls if foul in first.fouls),
        letter=first.letter and second.letter,
    )


def _seen_sheets(
    result: SheetsReading, picture: Picture, task: ReadSheets, options: ReadOptions
) -> list[SeenSheet]:
    start = None if options.is_upload else options.round_start
    earlier = None if start is None or not result.sheets else EarlierTable(start, picture)
    sheets = []
    for sheet in result.sheets:
        outlines = [each.outline for each in sheet.impressions]
        seen = SeenSheet(
            _seen_drawing(sheet, picture, with_outlines=False),
            int(sheet.least_count),
            bool(sheet.sure),
            tuple(str(foul) for foul in SheetFoul if foul in sheet.fouls),
            task.drawing and _looks_like_letter(sheet.impressions, Strictness(options.letters)),
            bool(earlier and outlines and all(map(earlier.showed, outlines))),
            int(sheet.maybe_dragged),
            bool(sheet.whole),
        )
        if _could_be_called(seen, task):
            seen = structs.replace(seen, drawing=_seen_drawing(sheet, picture, with_outlines=True))
        sheets.append(seen)
    return sheets


def _seen_drawing(sheet: Sheet, picture: Picture, with_outlines: bool) -> SeenDrawing:
    impressions = (
        SeenImpression(
            str(each.stamp),
            *spot_of((each.x, each.y), picture),
            each.ink is not INK_OF[each.stamp],
            _simplified(each.outline, picture) if with_outlines else (),
        )
        for each in sheet.impressions
    )
    corners = tuple(spot_of(corner, picture) for corner in sheet.corners)
    return SeenDrawing(corners, tuple(impressions), in_widths(math.sqrt(sheet.inked_area), picture))


def _simplified(outline: Outline, picture: Picture) -> tuple[Spot, ...]:
    points = np.array(outline, np.float32)
    corners = cv2.approxPolyDP(points, _OUTLINE_ERROR * cv2.arcLength(points, True), True)
    return tuple(spot_of((x, y), picture) for x, y in corners.reshape(-1, 2))


@lru_cache(maxsize=16)  # a table's sheets, of which one at most is new
def _looks_like_letter(impressions: _Impressions, letters: Strictness) -> bool:
    return glyph_on_sheet(impressions, letters) is not None
