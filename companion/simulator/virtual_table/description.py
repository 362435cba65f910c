"""What the page is told of the virtual table. Lengths are in millimetres."""

from dataclasses import astuple

from companion.app.loop import Shown
from companion.engine.game import USUAL_PLAYERS
from companion.games.shape_it.referee import ShapeItReferee, Stage
from companion.games.shape_it.rules import Mode
from companion.simulator.virtual_table.contents import TableContents, TableSheet
from companion.web.state import Json


def describe_table(contents: TableContents, shown: Shown) -> Json:
    referee = shown.history.referee
    shape_it = referee if isinstance(referee, ShapeItReferee) else None
    return {
        "sheets": [_describe_sheet(sheet, contents) for sheet in contents.sheets],
        "old_sheets": [
            _describe_sheet(sheet, contents) for sheet in contents.all_sheets if sheet.is_old
        ],
        "pieces": [
            {"id": piece.id, "pose": astuple(piece.pose), "flipped": piece.flipped}
            for piece in contents.pieces
        ],
        "off_table": [piece.id for piece in contents.off_table],
        "cards": contents.cards,
        "chosen": contents.chosen,
        "switches": sorted(contents.switches),
        "players": shown.history.state.choices.get("players", USUAL_PLAYERS),
        "is_choosing": shape_it is not None and shape_it.stage is Stage.LAY_CIRCLE,
        "is_sudden_death": shape_it is not None and shape_it.game.mode is Mode.SUDDEN_DEATH,
        "game_has_screen": shown.game_has_screen,
        "undo_takes": _undo_takes(contents, shown),
    }


def _describe_sheet(sheet: TableSheet, contents: TableContents) -> Json:
    return {
        "id": sheet.id,
        "turn": sheet.turn,
        "seat": sheet.seat,
        "is_old": sheet.is_old,
        "whereabouts": sheet.whereabouts,
        "pose": astuple(sheet.pose),
        "layer": contents.all_sheets.index(sheet),  # 0 is the bottom of the pile
        "word": sheet.subject,
        "impressions": len(sheet.impressions),
        "ink": f"{hash(sheet.impressions):x}",  # changes with its picture
        "by_others": sheet.by_others,
        "is_mine": sheet.is_mine,
        "is_void": sheet.id in contents.void,
        "guess": None if sheet.is_old else dict(contents.guesses).get(sheet.seat),
    }


def _undo_takes(contents: TableContents, shown: Shown) -> str | None:
    """What a player who presses UNDO now expects, or stands, to lose, if it is not a press."""
    if not shown.game_has_screen:
        return None
    if contents.undo_steps:
        return contents.undo_steps[-1].edit
    is_first_press = len(shown.history.earlier) == 1
    has_ink = any(sheet.impressions for sheet in contents.all_sheets)
    return "game" if is_first_press and has_ink else None
