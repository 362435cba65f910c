"""Converts the events that versions 1 and 2 of the journal hold for Ink It."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from companion.engine.events import Observation, Overruled, StoredEvent, Upheld
from companion.games.ink_it.events import DrawingDone, Paired, ReviewBegun
from companion.games.ink_it.observations import Showing
from companion.games.ink_it.rules import limit_in

_Json = dict[str, Any]


def upgrade(events: Sequence[StoredEvent]) -> Iterator[StoredEvent]:
    """One event for each, since the journal goes on from the same place. Today's stay as they are.

    Version 1 wrote `drawing-done` also for an OK that only raised a call.
    """
    numbering, open_calls = _Numbering(), 0
    for event, is_paired in zip(events, _is_pairing_next(events), strict=True):
        if event.kind == Observation.KIND:
            sheets, turn = event.data["sheets"], event.data["turn"]
            open_calls = sum(_has_call_of_version_1(sheet, turn) for sheet in sheets)
            if any("drawing" in sheet for sheet in sheets):
                event = StoredEvent(event.kind, event.data | {"sheets": numbering.of(event.data)})
        elif event.kind in (Upheld.KIND, Overruled.KIND):
            open_calls -= 1
        elif event.kind == DrawingDone.KIND and open_calls > 0 and not is_paired:
            event = StoredEvent(ReviewBegun.KIND, {})
        elif event.kind == Paired.KIND:
            open_calls = 0
        yield event


def _is_pairing_next(events: Sequence[StoredEvent]) -> list[bool]:
    """For each event, whether a `paired` follows it before any `drawing-done` does."""
    answers, is_next = [], False
    for event in reversed(events):
        answers.append(is_next)
        if event.kind in (Paired.KIND, DrawingDone.KIND):
            is_next = event.kind == Paired.KIND
    return answers[::-1]


def _has_call_of_version_1(sheet: _Json, turn: int) -> bool:
    """Only that version has `ruling`, which is null for a sheet that nobody has ruled on."""
    if sheet.get("ruling", "none") is not None or sheet["left_over"]:
        return False
    return bool(sheet["least_count"] > limit_in(turn) or sheet["fouls"] or sheet["letter"])


class _Numbering:
    """Those versions kept nothing of the ink, so in each turn a sheet is known by its stamps."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._first_turns: dict[object, int] = {}

    def of(self, seen: _Json) -> list[_Json]:
        sheets, turn, alike = [], seen["turn"], Counter[object]()
        for sheet in seen["sheets"]:
            marks = sheet["drawing"]["marks"]
            stamps = tuple(sorted(mark[0] for mark in marks))
            alike[stamps] += 1
            key = (turn, stamps, alike[stamps])
            was_seen_earlier = self._first_turns.setdefault(stamps, turn) < turn
            number = self._numbers.setdefault(key, len(self._numbers))
            converted = {
                "number": number if marks or sheet["fouls"] else None,
                "corners": sheet["drawing"]["corners"],
                "impressions": marks,
                "likely_count": sheet["least_count"],
                "showing": Showing.WHOLE if sheet.get("whole", True) else Showing.CUT,
                "may_be_old": sheet["left_over"] or (was_seen_earlier and not seen["handed_in"]),
            }
            sheets.append(sheet | converted)
        return sheets
