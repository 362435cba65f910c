"""Reads Ink It's sheets for the referee."""

import math

from companion.eyes.drawings import Drawing, Likeness, recognise
from companion.eyes.sight import Preferences, Sight, in_widths, spot_of
from companion.referee.match import Facts, Task
from vision.glyphs.recogniser import Strictness, glyph_on_sheet
from vision.sheets.kit import Kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets
from vision.sheets.results import Sheet, SheetFoul
from vision.types import Picture


class InkItEye:
    def __init__(self) -> None:
        self._kit: Kit | None = None
        self._reader = LiveSheetReader(None)

    def look(self, picture: Picture, task: Task, preferences: Preferences) -> Sight:
        if preferences.kit is not self._kit:
            self._kit, self._reader = preferences.kit, LiveSheetReader(preferences.kit)
        reading = read_sheets(picture, self._kit) if task.handed_in else self._reader.read(picture)
        if reading.problem:
            return Sight(trouble=reading.problem, reading=reading)
        drawings = [_drawing_facts(sheet, picture) for sheet in reading.sheets]
        inked = [place for place, sheet in enumerate(reading.sheets) if sheet.count or sheet.fouls]
        likenesses = recognise(
            [Drawing.from_facts(drawings[place]) for place in inked],
            [Drawing.from_facts(drawing) for drawing in task.brief["known"]],
        )
        known = {inked[number]: likeness for number, likeness in likenesses.items()}
        letters = Strictness(preferences.letters)
        facts = {
            "turn": task.brief["turn"],
            "handed_in": task.handed_in,
            "height": in_widths(picture.shape[0], picture),
            "sheets": [
                _sheet_facts(sheet, drawings[place], known.get(place), letters)
                for place, sheet in enumerate(reading.sheets)
            ],
        }
        on_offer = None if self._kit else self._reader.worked_out_kit()
        return Sight(facts, reading=reading, kit_on_offer=on_offer)


def _drawing_facts(sheet: Sheet, picture: Picture) -> Facts:
    return {
        "corners": [list(spot_of(corner, picture)) for corner in sheet.corners],
        "marks": [[str(m.stamp), *spot_of((m.x, m.y), picture)] for m in sheet.impressions],
        "ink": in_widths(math.sqrt(sheet.inked_area), picture),
    }


def _sheet_facts(
    sheet: Sheet, drawing: Facts, likeness: Likeness | None, letters: Strictness
) -> Facts:
    return {
        "drawing": drawing,
        "least_count": int(sheet.least_count),
        "sure": bool(sheet.sure),
        "fouls": [str(foul) for foul in SheetFoul if foul in sheet.fouls],
        "letter": glyph_on_sheet(sheet.impressions, letters) is not None,
        "ruling": likeness.known if likeness else None,
        "new_ink": likeness is not None and likeness.has_new_ink,
    }
