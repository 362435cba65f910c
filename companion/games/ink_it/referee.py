"""Referees Ink It: which sheet is called, and what each press does."""

from dataclasses import dataclass, field, replace

from companion.engine.events import Event, Overruled, Upheld
from companion.engine.observer import Spot, Task
from companion.engine.referee import Call, Result
from companion.games.ink_it.events import DrawingDone, InkItSetup, Paired, PairingError, Revealed
from companion.games.ink_it.observations import GAME, ReadSheets, SheetsSeen
from companion.games.ink_it.rules import InkIt, Phase
from companion.games.ink_it.sheets import LETTER, Decision, Sheets, Standing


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
    def begin(cls, setup: InkItSetup) -> "InkItReferee":
        game = InkIt(setup.players, setup.decoys, setup.extra_life, setup.foul_costs_life)
        old = tuple(Decision(drawing, Standing.RETIRED) for drawing in setup.old_drawings)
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
    def void_spots(self) -> list[Spot]:
        """Where the sheets lie that are to be stamped again."""
        sheets = self.sheets
        return [s.centre for s in sheets.seen if sheets.ruling_on(s).standing is Standing.VOID]

    @property
    def watch(self) -> Task | None:
        if self.game.is_over:
            return None
        known = tuple(ruling.drawing for ruling in self.sheets.rulings)
        return ReadSheets(
            self.game.turn, self.game.phase is Phase.DRAWING, not self.unseen_limit, known
        )

    @property
    def check(self) -> Task | None:
        return self.watch if self.game.phase is Phase.DRAWING else None

    @property
    def counts_down(self) -> bool:
        return self.game.phase is Phase.PAIRING

    def on_ok(self, checked: SheetsSeen | None) -> tuple[Event, ...]:
        if self.game.phase is not Phase.DRAWING:
            return (Paired() if self.game.phase is Phase.PAIRING else Revealed(),)
        return (checked, DrawingDone(checked=True)) if checked else (DrawingDone(checked=False),)

    def on_no(self) -> tuple[Event, ...]:
        return (PairingError(),)

    def after(self, event: Event) -> "InkItReferee":
        match event:
            case SheetsSeen():
                return self._see(event)._settle_letters()
            case Upheld(kind=foul, subject=place):
                return self._uphold(place, foul)._settle_letters()
            case Overruled(kind=foul, subject=place):
                return replace(self, sheets=self.sheets.overrule(place, foul))._settle_letters()
            case DrawingDone(checked=checked):
                return self._end_drawing(checked)
            case Paired():
                return replace(self, game=self.game.end_pairing())
            case PairingError():
                return replace(self, game=self.game.add_error())
            case Revealed():
                return replace(self, game=self.game.end_reveal())
        raise ValueError(f"Ink It has no event {event.KIND!r}")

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

    def _see(self, seen: SheetsSeen) -> "InkItReferee":
        if seen.turn != self.game.turn:
            return replace(self, table_is_ahead=True)
        sheets = self.sheets.see(seen.sheets)
        if self.game.phase is not Phase.DRAWING and not self.table_is_ahead:
            sheets = sheets.retire()
        elif self.unseen_limit and not seen.is_upload:
            # What was legal in a turn that the camera missed may be left over from it.
            sheets = sheets.retire(range(self.unseen_limit + 1))
        unseen_limit = self.unseen_limit if seen.is_upload else 0
        return replace(self, sheets=sheets, view_height=seen.height, unseen_limit=unseen_limit)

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
