"""Reads Ink It's sheets for the referee."""

import math
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Self

from companion.engine.observer import Reading, ReadOptions, in_widths, spot_of
from companion.games.ink_it.drawings import Drawing, Likeness
from companion.games.ink_it.observations import (
    ReadSheets,
    SeenDrawing,
    SeenImpression,
    SeenSheet,
    SheetsSeen,
)
from companion.games.ink_it.old_sheets import OldSheets
from vision.glyphs.recogniser import Strictness, glyph_on_sheet
from vision.sheets.kit import Kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets
from vision.sheets.results import Impression, Sheet, SheetFoul, SheetsReading
from vision.types import Picture


class InkItObserver:
    def __init__(self) -> None:
        self._kit: Kit | None = None
        self._reader = LiveSheetReader(None)
        self._old = OldSheets()
        self._last_reading: SheetsReading | None = None

    def read(
        self, picture: Picture, task: ReadSheets, options: ReadOptions
    ) -> tuple[Reading[SheetsSeen], Self]:
        after = copy(self)
        after._kit, after._old = options.kit, copy(self._old)
        is_same_kit = options.kit is self._kit
        after._reader = self._reader.fork() if is_same_kit else LiveSheetReader(options.kit)
        return after._observe(picture, task, options), after

    def save(self) -> None:
        """The journal holds all that Ink It needs after a restart."""

    def _observe(
        self, picture: Picture, task: ReadSheets, options: ReadOptions
    ) -> Reading[SheetsSeen]:
        turn, is_drawing, is_upload = task.turn, task.drawing, options.is_upload
        result = read_sheets(picture, self._kit) if is_upload else self._read(picture, task)
        old = OldSheets() if is_upload else self._old  # a phone's picture has no past
        if is_drawing:
            old.see_drawing(turn)
        else:
            old.see_discovery(turn, picture)
        if result.problem:
            return Reading(trouble=result.problem, result=result)

        sheets = [_doubt_unexplained_ink(sheet) for sheet in result.sheets]
        drawings = [_seen_drawing(sheet, picture) for sheet in sheets]
        inked = [place for place, sheet in enumerate(sheets) if sheet.count or sheet.fouls]
        likenesses, tidied = old.recognise(
            [Drawing.of(drawings[place]) for place in inked],
            [Drawing.of(drawing) for drawing in task.known],
            is_drawing,
        )
        known = {inked[number]: likeness for number, likeness in likenesses.items()}
        left_over = old.left_over(sheets, turn, picture) if is_drawing else [False] * len(sheets)
        for number in tidied:  # the top of a pile, half out of view, is seldom read cleanly
            left_over[inked[number]] |= not sheets[inked[number]].sure
        letters = Strictness(options.letters)
        seen = SheetsSeen(
            turn,
            is_upload,
            in_widths(picture.shape[0], picture),
            tuple(
                _seen_sheet(
                    sheet, drawings[place], letters, known.get(place), left_over[place], is_drawing
                )
                for place, sheet in enumerate(sheets)
            ),
        )
        on_offer = None if self._kit else self._reader.worked_out_kit()
        return Reading(seen, result=result, kit_on_offer=on_offer)

    def _read(self, picture: Picture, task: ReadSheets) -> SheetsReading:
        """Cards among the sheets make discovery the slowest table to read, and the least useful.

        So once every sheet is retired, the last reading stands until the next turn disturbs it.
        """
        last = self._last_reading
        is_quiet = not task.drawing or self._old.is_as_left(task.turn, picture)
        if last and task.saw_every_sheet and is_quiet:
            return SheetsReading(tuple(sheet for sheet in last.sheets if sheet.count))
        result = self._reader.read(picture)
        self._last_reading = None if result.problem else result
        return result


def _doubt_unexplained_ink(sheet: Sheet) -> Sheet:
    """Ink that no stamp explains puts the count and the colours in doubt too: ask, do not accuse.

    And what is left over from impressions that were not made out is no sign of a pen.
    """
    if not set(sheet.fouls) - {SheetFoul.WRONG_INK}:
        return sheet
    is_smeared = SheetFoul.SMEAR in sheet.fouls
    question = SheetFoul.SMEAR if is_smeared else SheetFoul.FOREIGN_MARK
    fouls = (question,) if is_smeared or sheet.least_count == sheet.count else ()
    return replace(sheet, fouls=fouls, least_count=0, maybe_dragged=0, sure=False)


def _seen_drawing(sheet: Sheet, picture: Picture) -> SeenDrawing:
    return SeenDrawing(
        tuple(spot_of(corner, picture) for corner in sheet.corners),
        tuple(
            SeenImpression(str(each.stamp), *spot_of((each.x, each.y), picture))
            for each in sheet.impressions
        ),
        in_widths(math.sqrt(sheet.inked_area), picture),
    )


def _seen_sheet(
    sheet: Sheet,
    drawing: SeenDrawing,
    letters: Strictness,
    likeness: Likeness | None,
    is_left_over: bool,
    is_drawing: bool,
) -> SeenSheet:
    # A card or another sheet that lies on an old one reads as more ink, but seldom cleanly.
    may_be_restamped = is_drawing and not is_left_over and sheet.sure
    return SeenSheet(
        drawing,
        int(sheet.least_count),
        bool(sheet.sure),
        tuple(str(foul) for foul in SheetFoul if foul in sheet.fouls),
        _looks_like_letter(sheet.impressions, letters),
        likeness.known if likeness else None,
        bool(likeness and likeness.has_new_ink and may_be_restamped),
        is_left_over,
        int(sheet.maybe_dragged),
    )


@lru_cache(maxsize=16)  # a table's sheets, of which one at most is new
def _looks_like_letter(impressions: tuple[Impression, ...], letters: Strictness) -> bool:
    return glyph_on_sheet(impressions, letters) is not None
