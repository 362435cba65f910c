"""`umpi sheets`: counts the impressions in photos."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from companion.cli.output import Answer, Output, answer_for, explain, in_photo
from companion.cli.status import FAIR, FLAGGED, UNUSABLE
from companion.games.ink_it.kit_file import load_kit
from companion.storage.paths import Paths
from vision.glyphs.recogniser import glyph_on_sheet
from vision.overlays import draw_sheets
from vision.sheets.kit import Kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import Sheet
from vision.table.photo import load_photo


def run(args: Namespace) -> int:
    stored = Paths.find().kit
    kit_path = args.kit or (stored if stored.exists() else None)
    kit = load_kit(kit_path) if kit_path else None
    output = Output(args.json, _describe, args.draw)
    status = FAIR
    for name in args.photos:
        try:
            answer = _read(name, kit, args.limit, output)
        except Exception as error:
            answer = answer_for(name, *explain(error)) | {"sheets": []}
        output.say(answer)
        status = max(status, _status(answer))
    return UNUSABLE if output.lost_a_drawing else status


def _read(name: str, kit: Kit | None, limit: int | None, output: Output) -> Answer:
    photo = load_photo(Path(name))
    reading = read_sheets(photo.picture, kit)
    output.draw(name, lambda: draw_sheets(photo.picture, reading, limit))
    sheets = [_sheet_answer(sheet, limit, photo.scale) for sheet in reading.sheets]
    return answer_for(name, reading.problem) | {"sheets": sheets}


def _sheet_answer(sheet: Sheet, limit: int | None, scale: float) -> Answer:
    glyph = glyph_on_sheet(sheet.impressions)
    return {
        "corners": [[in_photo(x, scale), in_photo(y, scale)] for x, y in sheet.corners],
        "count": sheet.count,
        "least_count": int(sheet.least_count),
        "sure": bool(sheet.sure),
        "whole": bool(sheet.whole),
        "too_many": bool(sheet.too_many),
        "over_limit": limit is not None and int(sheet.least_count) > limit,
        "fouls": list(sheet.fouls),
        "glyph": glyph.text if glyph else None,
        "impressions": [
            {
                "stamp": impression.stamp,
                "ink": impression.ink,
                "x": in_photo(impression.x, scale),
                "y": in_photo(impression.y, scale),
            }
            for impression in sheet.impressions
        ],
    }


def _flags(sheet: Answer) -> list[str]:
    flags = ["over the limit"] if sheet["over_limit"] else []
    flags += sheet["fouls"]
    return [*flags, f"looks like {sheet['glyph']}"] if sheet["glyph"] else flags


def _status(answer: Answer) -> int:
    if answer["problem"]:
        return UNUSABLE
    return FLAGGED if any(map(_flags, answer["sheets"])) else FAIR


def _describe(answer: Answer) -> str:
    sheets = answer["sheets"]
    lines = [f"{len(sheets) or 'no'} sheet{'' if len(sheets) == 1 else 's'}"]
    for number, sheet in enumerate(sheets, 1):
        kinds = Counter(f"{mark['ink']} {mark['stamp']}" for mark in sheet["impressions"])
        listed = ", ".join(f"{kind} x{n}" if n > 1 else kind for kind, n in kinds.items())
        doubt = " or more" if sheet["too_many"] else "" if sheet["sure"] else "?"
        notes = _flags(sheet) + ([] if sheet["whole"] else ["partly out of view"])
        flags = "".join(f"  [{note}]" for note in notes)
        lines.append(f"  sheet {number}: {sheet['count']}{doubt} ({listed or 'blank'}){flags}")
    return "\n".join(lines)
