"""The kinds of call, and which of them a sheet gives cause for."""

from companion.games.ink_it.observations import SeenSheet
from vision.sheets.results import SheetFoul

OVER_LIMIT = "over-limit"
MAYBE_OVER_LIMIT = "maybe-over-limit"
LETTER = "letter"
ACCUSATIONS = (OVER_LIMIT, SheetFoul.WRONG_INK)  # every other call is a question


def fouls_of(sheet: SeenSheet, limit: int) -> dict[str, int]:
    """The gravest first, each with its extent: how many impressions it involves.

    A smear or a pen mark counts once a sheet.
    """
    wrong_inks = max(1, sum(each.is_wrong_ink for each in sheet.impressions))
    fouls = {OVER_LIMIT: sheet.likely_count} if sheet.likely_count > limit else {}
    fouls |= {foul: wrong_inks if foul == SheetFoul.WRONG_INK else 1 for foul in sheet.fouls}
    return fouls | {LETTER: sheet.count} if sheet.letter else fouls


def foul_behind(kind: str) -> str:
    """The question and the call about too many stamps are settled together."""
    return OVER_LIMIT if kind == MAYBE_OVER_LIMIT else kind
