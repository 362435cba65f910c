"""Referees Ink It: which sheets count, which one is called, and what each press does."""

from dataclasses import dataclass, field, replace

from companion.engine.events import Event, Overruled, Upheld
from companion.engine.observer import Spot, Task
from companion.engine.referee import Call, Result
from companion.engine.refereeing import CallDropped, LevelSet, Refereeing
from companion.games.ink_it.events import (
    CountedAsNew,
    DrawingDone,
    InkItSetup,
    Paired,
    PairingError,
    Revealed,
    ReviewBegun,
    ReviewLeft,
    TurnSet,
)
from companion.games.ink_it.observations import GAME, ReadSheets, SheetsSeen
from companion.games.ink_it.rules import InkIt, Phase
from companion.games.ink_it.sheets import LETTER, OVER_LIMIT, Age, TrackedSheet
from companion.games.ink_it.tracking import SheetTracker


@dataclass(frozen=True)
class InkItReferee:
    """The OK that ends drawing begins a *review* if there is anything left to ask or to say."""

    game: InkIt
    tracker: SheetTracker = field(default_factory=SheetTracker)
    refereeing: Refereeing = field(default_factory=Refereeing)
    view_height: float = 0.75  # of the camera's picture, in widths
    is_reviewing: bool = False
    is_photographed: bool = False  # the last reading was of a phone's photo

    check_is_optional = True
    actions = ()

    @classmethod
    def begin(cls, setup: InkItSetup) -> "InkItReferee":
        return cls(InkIt(setup.players, setup.decoys, setup.extra_life, setup.foul_costs_life))

    @property
    def round(self) -> int:
        return self.game.turn

    @property
    def lives(self) -> int:
        return self.game.lives

    @property
    def in_play(self) -> list[TrackedSheet]:
        """This turn's drawings, left to right. A doubtful one counts only if there is room."""
        if not self.refereeing.uses_camera:
            return []
        new = self.tracker.inked(Age.NEW)
        room = None if self._is_overfull else self.game.sheets_expected - len(new)
        sheets = new + self.tracker.inked(Age.PROBABLY_NEW)[:room]
        return sorted(sheets, key=lambda sheet: sheet.seen.centre)

    @property
    def unchecked(self) -> int:
        """How many of this turn's drawings were not seen, or not counted for sure."""
        sheets = self.in_play
        total = self.game.sheets_expected
        if self._is_overfull:
            total = len(sheets) + len(self.may_be_new)
        return total - sum(sheet.is_checked for sheet in sheets)

    @property
    def may_be_new(self) -> list[TrackedSheet]:
        """The sheets that Umpi offers to count, unless it has just the drawings expected."""
        is_complete = len(self.in_play) == self.game.sheets_expected
        probably_old = [] if is_complete else self.tracker.inked(Age.PROBABLY_OLD)
        return [sheet for sheet in probably_old if sheet.seen.whole]

    @property
    def call(self) -> Call | None:
        return next(iter(self._open_calls(self.is_reviewing)), None)

    @property
    def result(self) -> Result | None:
        if not self.game.is_over:
            return None
        won, errors = self.game.phase is Phase.WON, self.game.lives_lost
        return Result(won, errors, GAME, -errors if won else None)

    @property
    def void_spots(self) -> list[Spot]:
        """Where the sheets lie that are to be stamped again."""
        return [sheet.seen.centre for sheet in self.tracker.in_view if sheet.void_for]

    @property
    def watch(self) -> Task | None:
        if self.game.is_over or not self.refereeing.uses_camera:
            return None
        return ReadSheets(self.game.turn, self._is_drawing)

    @property
    def check(self) -> Task | None:
        return self.watch if self._is_drawing else None

    @property
    def counts_down(self) -> bool:
        return self.game.phase is Phase.PAIRING

    def on_ok(self, checked: SheetsSeen | None) -> tuple[Event, ...]:
        if not self._is_drawing:
            return (Paired() if self.game.phase is Phase.PAIRING else Revealed(),)
        seen, now = ((checked,), self.after(checked)) if checked else ((), self)
        has_looked = checked or (self.is_photographed and self.in_play)
        must_say = has_looked and now.unchecked and not self.is_reviewing
        if must_say or now._open_calls(is_reviewing=True):
            return (*seen, ReviewBegun())
        return (*seen, DrawingDone(checked=bool(checked)))

    def on_no(self) -> tuple[Event, ...]:
        if self.is_reviewing:
            return (CountedAsNew() if self.may_be_new else ReviewLeft(),)
        return (PairingError(),)

    def after(self, event: Event) -> "InkItReferee":
        referee = self._apply(event)
        if not referee.is_reviewing:
            return referee
        has_more = referee.unchecked or referee._open_calls(is_reviewing=True)
        goes_on = has_more and referee._is_drawing and referee.refereeing.uses_camera
        return replace(referee, is_reviewing=bool(goes_on))

    @property
    def _is_drawing(self) -> bool:
        return self.game.phase is Phase.DRAWING

    @property
    def _is_overfull(self) -> bool:
        """More are drawing than Umpi was told, so the number of players rules no sheet out."""
        return len(self.tracker.inked(Age.NEW)) > self.game.sheets_expected

    def _apply(self, event: Event) -> "InkItReferee":
        match event:
            case SheetsSeen():
                # After an UNDO, the observations of the next turn's drawing are given again.
                is_drawing = self._is_drawing or event.turn != self.game.turn
                tracker = self.tracker.see(event, is_drawing)
                return replace(
                    self, tracker=tracker, view_height=event.height, is_photographed=event.is_upload
                )
            case Upheld(kind=foul, subject=place):
                return self._uphold(self.tracker.in_view[place], foul)
            case Overruled(kind=foul, subject=place):
                return self._overrule(self.tracker.in_view[place], foul)
            case LevelSet() | CallDropped():
                return self._change_refereeing(event)
            case ReviewBegun() | ReviewLeft():
                return replace(self, is_reviewing=isinstance(event, ReviewBegun))
            case CountedAsNew():
                counted = (replace(sheet, age=Age.NEW) for sheet in self.may_be_new)
                return replace(self, tracker=self.tracker.with_sheets(counted), is_reviewing=False)
            case TurnSet(turn=turn):
                return self._go_to(turn)
            # Version 1 wrote DrawingDone for ReviewBegun too, and may have judged the sheets
            # otherwise. So Paired ends the drawing as well, and its games keep their scores.
            case DrawingDone() if self._open_calls(is_reviewing=True):
                return replace(self, is_reviewing=True)
            case DrawingDone(checked=checked):
                return self._end_drawing(checked)
            case Paired():
                referee = self._end_drawing(checked=True)
                return replace(referee, game=referee.game.end_pairing())
            case PairingError():
                return replace(self, game=self.game.add_error())
            case Revealed():
                return replace(self, game=self.game.end_reveal())
        raise ValueError(f"Ink It has no event {event.KIND!r}")

    def _open_calls(self, is_reviewing: bool) -> list[Call]:
        """Two kinds wait for the review, since finishing the drawings usually settles them.

        A half-made picture often looks like a letter. And while old sheets lie about, one that
        is only probably new is often one of them.
        """
        if not self._is_drawing:
            return []
        has_old_sheets = bool(self.tracker.inked(Age.OLD, Age.PROBABLY_OLD))
        calls = [
            Call(foul, sheet.place, sheet.seen.centre, is_doubtful=sheet.age is not Age.NEW)
            for sheet in self.in_play
            for foul in sheet.open_fouls(self.game.limit)
            if sheet.place is not None and self.refereeing.calls(foul, foul == OVER_LIMIT)
        ]
        due = (
            call
            for call in calls
            if is_reviewing or not (call.kind == LETTER or (call.is_doubtful and has_old_sheets))
        )
        return sorted(due, key=lambda call: call.kind == LETTER)

    def _end_drawing(self, checked: bool) -> "InkItReferee":
        if not self._is_drawing:
            return self
        tracker = self.tracker.end_turn(0 if checked else self.game.limit)
        return replace(self, game=self.game.end_drawing(), tracker=tracker)

    def _go_to(self, turn: int) -> "InkItReferee":
        """The sheets that were in play may be those of the turn that the table has reached."""
        if turn == self.game.turn:
            return self
        doubted = [TrackedSheet(s.seen, Age.PROBABLY_OLD, s.place) for s in self.in_play]
        tracker = self.tracker.end_turn().with_sheets(doubted)
        return replace(self, game=self.game.go_to(turn), tracker=tracker, is_reviewing=False)

    def _uphold(self, sheet: TrackedSheet, foul: str) -> "InkItReferee":
        if self.game.foul_costs_life:
            sheet = replace(sheet, age=Age.NEW).pay_for(foul)
        else:
            sheet = replace(sheet, age=Age.OLD, void_for=foul)
        return replace(
            self,
            game=self.game.uphold_foul(),
            tracker=self.tracker.with_sheets([sheet]),
            is_reviewing=self.is_reviewing and self.game.foul_costs_life,
        )

    def _overrule(self, sheet: TrackedSheet, foul: str) -> "InkItReferee":
        if sheet.age is Age.PROBABLY_NEW:  # the question was whether it is new
            return replace(self, tracker=self.tracker.with_sheets([replace(sheet, age=Age.OLD)]))
        tracker = self.tracker.with_sheets([sheet.settle(foul)])
        return replace(self, tracker=tracker, refereeing=self.refereeing.overrule(foul))

    def _change_refereeing(self, event: LevelSet | CallDropped) -> "InkItReferee":
        refereeing = self.refereeing.after(event)
        tracker = self.tracker if refereeing.uses_camera else SheetTracker()
        return replace(self, refereeing=refereeing, tracker=tracker)
