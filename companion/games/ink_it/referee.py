"""Referees Ink It: which sheet is called, and what each press does."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from companion.engine.referee import OVERRULED, SEEN, UPHELD, Call, Event, Facts, Result, Task
from companion.games.ink_it.rules import InkIt, Phase
from companion.games.ink_it.sheets import LETTER, Ruling, Sheets, Standing

GAME = "ink-it"
READ_SHEETS = "sheets"

DRAWING_DONE = "drawing-done"
PAIRED = "paired"
ERROR = "error"
REVEALED = "revealed"
_STEPS: dict[str, Callable[[InkIt], InkIt]] = {
    PAIRED: InkIt.end_pairing,
    ERROR: InkIt.add_error,
    REVEALED: InkIt.end_reveal,
}


@dataclass(frozen=True)
class InkItReferee:
    game: InkIt
    sheets: Sheets = field(default_factory=Sheets)
    view_height: float = 0.75  # of the camera's picture, in widths
    asks_letters: bool = False  # from the OK that ends drawing, until no letter is in question
    unseen_limit: int = 0  # the highest limit under which sheets were drawn but never seen
    table_is_ahead: bool = False  # UNDO came back from a later turn, whose sheets may lie there

    check_is_optional = True
    actions = ()

    @classmethod
    def begin(cls, setup: Facts) -> "InkItReferee":
        game = InkIt(
            setup["players"], setup["decoys"], setup["extra_life"], setup["foul_costs_life"]
        )
        old = tuple(Ruling(drawing, Standing.RETIRED) for drawing in setup["old_drawings"])
        return cls(game, Sheets(rulings=old))

    @property
    def round(self) -> int:
        return self.game.turn

    @property
    def lives(self) -> int:
        return self.game.lives

    @property
    def call(self) -> Call | None:
        calls = [call for call in self._open_calls() if self.asks_letters or call.kind != LETTER]
        return calls[0] if calls else None

    @property
    def result(self) -> Result | None:
        if not self.game.is_over:
            return None
        won, errors = self.game.phase is Phase.WON, self.game.lives_lost
        return Result(won, errors, GAME, -errors if won else None)

    @property
    def watch(self) -> Task | None:
        if self.game.is_over:
            return None
        brief = {
            "turn": self.game.turn,
            "drawing": self.game.phase is Phase.DRAWING,
            "saw_every_sheet": not self.unseen_limit,
            "known": [ruling.drawing for ruling in self.sheets.rulings],
        }
        return Task(GAME, READ_SHEETS, brief)

    @property
    def check(self) -> Task | None:
        return self.watch if self.game.phase is Phase.DRAWING else None

    @property
    def counts_down(self) -> bool:
        return self.game.phase is Phase.PAIRING

    def on_ok(self, checked: Facts | None) -> tuple[Event, ...]:
        if self.game.phase is not Phase.DRAWING:
            return (Event(PAIRED if self.game.phase is Phase.PAIRING else REVEALED),)
        done = Event(DRAWING_DONE, {"checked": checked is not None})
        return (done,) if checked is None else (Event(SEEN, checked), done)

    def on_no(self) -> tuple[Event, ...]:
        return (Event(ERROR),)

    def after(self, event: Event) -> "InkItReferee":
        if event.kind in _STEPS:
            return replace(self, game=_STEPS[event.kind](self.game))
        if event.kind == DRAWING_DONE:
            return self._end_drawing(event.data["checked"])
        if event.kind == SEEN:
            return self._see(event.data)._settle_letters()
        place, foul = event.data["subject"], event.data["kind"]
        if event.kind == OVERRULED:
            return replace(self, sheets=self.sheets.overrule(place, foul))._settle_letters()
        if event.kind == UPHELD:
            return self._uphold(place, foul)._settle_letters()
        raise ValueError(f"Ink It has no event {event.kind!r}")

    def _open_calls(self) -> list[Call]:
        if self.game.phase is not Phase.DRAWING:
            return []
        calls = [
            Call(foul, place, sheet.centre)
            for place, sheet in self.sheets.in_play.items()
            for foul in self.sheets.open_fouls(sheet, self.game.limit)
        ]
        return sorted(calls, key=lambda call: call.kind == LETTER)

    def _settle_letters(self) -> "InkItReferee":
        in_question = any(call.kind == LETTER for call in self._open_calls())
        return replace(self, asks_letters=self.asks_letters and in_question)

    def _see(self, facts: Facts) -> "InkItReferee":
        if facts["turn"] != self.game.turn:
            return replace(self, table_is_ahead=True)
        sheets = self.sheets.see(facts["sheets"])
        if self.game.phase is not Phase.DRAWING and not self.table_is_ahead:
            sheets = sheets.retire()
        elif self.unseen_limit and not facts["handed_in"]:
            # What was legal in a turn that the camera missed may be left over from it.
            sheets = sheets.retire(range(self.unseen_limit + 1))
        unseen_limit = self.unseen_limit if facts["handed_in"] else 0
        return replace(self, sheets=sheets, view_height=facts["height"], unseen_limit=unseen_limit)

    def _end_drawing(self, checked: bool) -> "InkItReferee":
        if self._open_calls():
            return replace(self, asks_letters=True)._settle_letters()
        inked = [sheet for sheet in self.sheets.in_play.values() if sheet.count]
        has_seen_all = checked and len(inked) >= self.game.sheets_expected
        return replace(
            self,
            game=self.game.end_drawing(),
            sheets=self.sheets.retire(),
            unseen_limit=max(self.unseen_limit, 0 if has_seen_all else self.game.limit),
            table_is_ahead=False,
        )

    def _uphold(self, place: int, foul: str) -> "InkItReferee":
        if self.game.foul_costs_life:
            sheets = self.sheets.charge(place, foul)
        else:
            sheets = self.sheets.set_standing(place, Standing.VOID)
        return replace(self, game=self.game.uphold_foul(), sheets=sheets)
