"""Reads Ink It's sheets for the referee."""

import math
from dataclasses import replace
from functools import lru_cache

from companion.engine.observer import Reading, ReadOptions, in_widths, spot_of
from companion.engine.referee import Facts, Task
from companion.games.ink_it.drawings import Drawing, Likeness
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

    def look(self, picture: Picture, task: Task, options: ReadOptions) -> Reading:
        if options.kit is not self._kit:
            self._kit, self._reader = options.kit, LiveSheetReader(options.kit)
        turn, is_drawing = task.brief["turn"], task.brief["drawing"]
        result = (
            read_sheets(picture, self._kit) if task.handed_in else self._read(picture, task.brief)
        )
        old = OldSheets() if task.handed_in else self._old  # a phone's picture has no past
        if is_drawing:
            old.see_drawing(turn)
        else:
            old.see_discovery(turn, picture)
        if result.problem:
            return Reading(trouble=result.problem, result=result)

        sheets = [_believed(sheet) for sheet in result.sheets]
        drawings = [_drawing_facts(sheet, picture) for sheet in sheets]
        inked = [place for place, sheet in enumerate(sheets) if sheet.count or sheet.fouls]
        likenesses, tidied = old.recognise(
            [Drawing.from_facts(drawings[place]) for place in inked],
            [Drawing.from_facts(drawing) for drawing in task.brief["known"]],
            is_drawing,
        )
        known = {inked[number]: likeness for number, likeness in likenesses.items()}
        left_over = old.left_over(sheets, turn, picture) if is_drawing else [False] * len(sheets)
        for number in tidied:  # the top of a pile, half out of view, is seldom read cleanly
            left_over[inked[number]] |= not sheets[inked[number]].sure
        letters = Strictness(options.letters)
        facts = {
            "turn": turn,
            "handed_in": task.handed_in,
            "height": in_widths(picture.shape[0], picture),
            "sheets": [
                _sheet_facts(sheet, drawings[place], letters)
                | _past_facts(sheet, known.get(place), left_over[place], is_drawing)
                for place, sheet in enumerate(sheets)
            ],
        }
        on_offer = None if self._kit else self._reader.worked_out_kit()
        return Reading(facts, result=result, kit_on_offer=on_offer)

    def _read(self, picture: Picture, brief: Facts) -> SheetsReading:
        """Cards among the sheets make discovery the slowest table to read, and the least useful.

        So once every sheet is retired, the last reading stands until the next turn disturbs it.
        """
        last = self._last_reading
        is_quiet = not brief["drawing"] or self._old.is_as_left(brief["turn"], picture)
        if last and brief["saw_every_sheet"] and is_quiet:
            return SheetsReading(tuple(sheet for sheet in last.sheets if sheet.count))
        result = self._reader.read(picture)
        self._last_reading = None if result.problem else result
        return result


def _believed(sheet: Sheet) -> Sheet:
    """Ink that no stamp explains puts the count and the colours in doubt too: ask, do not accuse.

    And what is left over from impressions that were not made out is no sign of a pen.
    """
    if not set(sheet.fouls) - {SheetFoul.WRONG_INK}:
        return sheet
    is_smeared = SheetFoul.SMEAR in sheet.fouls
    question = SheetFoul.SMEAR if is_smeared else SheetFoul.FOREIGN_MARK
    fouls = (question,) if is_smeared or sheet.least_count == sheet.count else ()
    return replace(sheet, fouls=fouls, least_count=0, maybe_dragged=0, sure=False)


def _drawing_facts(sheet: Sheet, picture: Picture) -> Facts:
    return {
        "corners": [list(spot_of(corner, picture)) for corner in sheet.corners],
        "marks": [[str(m.stamp), *spot_of((m.x, m.y), picture)] for m in sheet.impressions],
        "ink": in_widths(math.sqrt(sheet.inked_area), picture),
    }


def _sheet_facts(sheet: Sheet, drawing: Facts, letters: Strictness) -> dict[str, object]:
    return {
        "drawing": drawing,
        "least_count": int(sheet.least_count),
        "maybe_dragged": int(sheet.maybe_dragged),
        "sure": bool(sheet.sure),
        "fouls": [str(foul) for foul in SheetFoul if foul in sheet.fouls],
        "letter": _looks_like_letter(sheet.impressions, letters),
    }


@lru_cache(maxsize=16)  # a table's sheets, of which one at most is new
def _looks_like_letter(impressions: tuple[Impression, ...], letters: Strictness) -> bool:
    return glyph_on_sheet(impressions, letters) is not None


def _past_facts(
    sheet: Sheet, likeness: Likeness | None, is_left_over: bool, is_drawing: bool
) -> dict[str, object]:
    """A card or another sheet that lies on an old one reads as more ink, but seldom cleanly."""
    may_be_restamped = is_drawing and not is_left_over and sheet.sure
    return {
        "ruling": likeness.known if likeness else None,
        "new_ink": bool(likeness and likeness.has_new_ink and may_be_restamped),
        "left_over": is_left_over,
    }
