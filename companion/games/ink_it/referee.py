"""Referees Ink It: which sheets count, which one is called, and what each press does."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from companion.engine.events import Event, Overruled, Ruling, Upheld
from companion.engine.observer import Task
from companion.engine.referee import Call, Result
from companion.engine.refereeing import CallDropped, LevelSet, Refereeing
from companion.engine.view import Spot
from companion.games.ink_it.events import (
    CountedAsNew,
    CountedAsOld,
    DrawingDone,
    InkItSetup,
    Paired,
    PairingError,
    Revealed,
    ReviewBegun,
    ReviewLeft,
    TurnSet,
)
from companion.games.ink_it.fouls import (
    LETTER,
    MAYBE_OVER_LIMIT,
    OVER_LIMIT,
    foul_behind,
    fouls_of,
)
from companion.games.ink_it.observations import GAME, ReadSheets, SeenSheet, SheetsSeen, Showing
from companion.games.ink_it.rules import InkIt, TurnPhase
from companion.games.ink_it.standing import SheetRecord, SheetStep, Standing


@dataclass(frozen=True)
class InkItReferee:
    """The OK that ends drawing begins a *review* if there is anything left to ask or to say."""

    game: InkIt
    refereeing: Refereeing = field(default_factory=Refereeing)
    in_view: tuple[SeenSheet, ...] = ()  # a call's subject is an index of these
    records: Mapping[int | None, SheetRecord] = field(default_factory=dict)  # by sheet number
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

    def standing_of(self, sheet: SeenSheet) -> Standing:
        """A blank sheet has none yet, and a sheet of any other turn is old."""
        if (record := self.records.get(sheet.number)) is None:
            return Standing.UNSEEN
        return record.standing if record.turn == self.game.turn else Standing.OLD

    def sheets(self, standing: Standing) -> list[SeenSheet]:
        """Those in view, from left to right."""
        sheets = (sheet for sheet in self.in_view if self.standing_of(sheet) is standing)
        return sorted(sheets, key=lambda sheet: sheet.centre)

    @property
    def in_play(self) -> list[SeenSheet]:
        return self.sheets(Standing.NEW)

    @property
    def checked(self) -> list[SeenSheet]:
        """This turn's drawings that the camera saw whole, or the players looked at for a call."""
        return [
            sheet
            for sheet in self.in_play
            if sheet.showing is Showing.WHOLE or self.records[sheet.number].settled
        ]

    @property
    def unchecked(self) -> int:
        """More may be drawing than Umpi was told, and then each of their sheets counts."""
        expected = max(self.game.sheets_expected, len(self.in_play))
        return expected - len(self.checked)

    @property
    def doubtful(self) -> list[SeenSheet]:
        """They matter only if Umpi has not just the drawings that it expects."""
        is_complete = len(self.in_play) == self.game.sheets_expected
        return [] if is_complete else self.sheets(Standing.DOUBTFUL)

    @property
    def to_ask_about(self) -> list[SeenSheet]:
        """The review asks whether these are new. One that is partly hidden is uncovered first."""
        return [sheet for sheet in self.doubtful if sheet.showing is Showing.WHOLE]

    @property
    def _doubtful_fill_the_gaps(self) -> bool:
        """Then the players' OK, which says that all have drawn, has answered the question."""
        sheets = self.to_ask_about
        is_complete = len(self.in_play) + len(sheets) == self.game.sheets_expected
        are_fair = not any(fouls_of(sheet, self.game.limit) for sheet in sheets)
        return bool(sheets and self.in_play) and is_complete and are_fair and not self.awaits_redo

    @property
    def awaits_redo(self) -> bool:
        """Whether a drawing is lacking because a call was upheld."""
        has_void = any(record.standing is Standing.VOID for record in self.records.values())
        return has_void and len(self.in_play) < self.game.sheets_expected

    @property
    def call(self) -> Call | None:
        return next(iter(self._open_calls(self.is_reviewing)), None)

    @property
    def result(self) -> Result | None:
        if not self.game.is_over:
            return None
        won, errors = self.game.phase is TurnPhase.WON, self.game.lives_lost
        return Result(won, errors, GAME, -errors if won else None)

    @property
    def void_spots(self) -> list[Spot]:
        """Where the sheets lie that are to be stamped again."""
        return [sheet.centre for sheet in self.sheets(Standing.VOID)]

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
        return self.game.phase is TurnPhase.PAIRING

    def on_ok(self, checked: SheetsSeen | None) -> tuple[Event, ...]:
        if not self._is_drawing:
            return (Paired() if self.game.phase is TurnPhase.PAIRING else Revealed(),)
        if self.is_reviewing and self.to_ask_about:
            return (CountedAsNew(), *([checked] if checked else []))
        seen: tuple[Event, ...]
        seen, now = ((checked,), self.after(checked)) if checked else ((), self)
        if now._doubtful_fill_the_gaps:
            seen, now = (*seen, CountedAsNew()), now.after(CountedAsNew())
        has_looked = checked or (self.is_photographed and (self.in_play or self.awaits_redo))
        must_say = has_looked and (now.to_ask_about or (now.unchecked and not self.is_reviewing))
        if must_say or now._open_calls(is_reviewing=True):
            return (*seen, ReviewBegun())
        return (*seen, DrawingDone())

    def on_no(self) -> tuple[Event, ...]:
        if self.is_reviewing:
            return (CountedAsOld() if self.to_ask_about else ReviewLeft(),)
        return (PairingError(),)

    def after(self, event: Event) -> "InkItReferee":
        referee = self._apply(event)
        if not referee.is_reviewing:
            return referee
        has_more = referee.unchecked or referee.to_ask_about or referee.call
        goes_on = has_more and referee._is_drawing and referee.refereeing.uses_camera
        return replace(referee, is_reviewing=bool(goes_on))

    @property
    def _is_drawing(self) -> bool:
        return self.game.phase is TurnPhase.DRAWING

    def _apply(self, event: Event) -> "InkItReferee":
        match event:
            case SheetsSeen():
                return self._see(event)
            case Upheld():
                return self._uphold(event)
            case Overruled():
                return self._overrule(event)
            case LevelSet() | CallDropped():
                refereeing = self.refereeing.after(event)
                in_view = self.in_view if refereeing.uses_camera else ()
                return replace(self, refereeing=refereeing, in_view=in_view)
            case ReviewBegun() | ReviewLeft():
                return replace(self, is_reviewing=isinstance(event, ReviewBegun))
            case CountedAsNew() | CountedAsOld():
                step = SheetStep.SAID_NEW if isinstance(event, CountedAsNew) else SheetStep.SAID_OLD
                return self._step((sheet.number for sheet in self.to_ask_about), step)
            case TurnSet(turn=turn):
                return self._go_to(turn)
            case DrawingDone():
                return replace(self, game=self.game.end_drawing())
            case Paired():
                return replace(self, game=self.game.end_pairing())
            case PairingError():
                return replace(self, game=self.game.add_error())
            case Revealed():
                game = self.game.end_reveal()
                ended = (number for number, each in self.records.items() if each.turn < game.turn)
                return replace(self._step(ended, SheetStep.TURN_ENDED), game=game)
        raise ValueError(f"Ink It has no event {event.KIND!r}")

    def _see(self, seen: SheetsSeen) -> "InkItReferee":
        # A sheet that comes after the drawing is late, or else the next turn has begun unannounced.
        is_between_turns = seen.turn == self.game.turn and not self._is_drawing
        arrivals: dict[int | None, SheetRecord] = {
            sheet.number: SheetRecord(seen.turn + is_between_turns).after(
                SheetStep.FIRST_SEEN_IN_DOUBT
                if sheet.may_be_old or is_between_turns
                else SheetStep.FIRST_SEEN
            )
            for sheet in seen.sheets
            if sheet.number is not None and sheet.number not in self.records
        }
        return replace(
            self,
            in_view=seen.sheets,
            records={**self.records, **arrivals} if arrivals else self.records,
            view_height=seen.height,
            is_photographed=seen.is_upload,
        )

    def _open_calls(self, is_reviewing: bool) -> list[Call]:
        if not self._is_drawing:
            return []
        sheets = self.in_play + (self.doubtful if is_reviewing else [])
        calls = [
            Call(kind, self.in_view.index(sheet), sheet.centre)
            for sheet in sheets
            for kind in self._calls_on(sheet)
            if is_reviewing or not _can_wait(kind, sheet)
        ]
        return sorted(calls, key=lambda call: call.kind == LETTER)

    def _calls_on(self, sheet: SeenSheet) -> Iterator[str]:
        record, limit = self.records[sheet.number], self.game.limit
        is_new = record.standing is Standing.NEW
        for foul, extent in fouls_of(sheet, limit).items():
            is_count = foul == OVER_LIMIT
            is_question = is_count and not (is_new and sheet.least_count > limit)
            kind = MAYBE_OVER_LIMIT if is_question else foul
            is_wanted = all(self.refereeing.calls(each, is_count) for each in (foul, kind))
            if is_wanted and (is_new or is_count) and extent > record.settled.get(foul, 0):
                yield kind

    def _uphold(self, ruling: Ruling) -> "InkItReferee":
        number = self.in_view[ruling.subject].number
        record = self.records[number]
        if not self.game.foul_costs_life:
            return replace(self._with(number, record.after(SheetStep.UPHELD)), is_reviewing=False)
        # By the house rule the sheet stays, and a foul costs one life however it grows.
        paid = record.after(SheetStep.SAID_NEW).settling(foul_behind(ruling.kind), sys.maxsize)
        return replace(self._with(number, paid), game=self.game.uphold_foul())

    def _overrule(self, ruling: Ruling) -> "InkItReferee":
        sheet, foul = self.in_view[ruling.subject], foul_behind(ruling.kind)
        record = self.records[sheet.number]
        if record.standing is Standing.DOUBTFUL:
            return self._with(sheet.number, record.after(SheetStep.SAID_OLD))
        settled = record.settling(foul, fouls_of(sheet, self.game.limit).get(foul, 0))
        refereeing = self.refereeing.overrule(ruling.kind)
        return replace(self._with(sheet.number, settled), refereeing=refereeing)

    def _go_to(self, turn: int) -> "InkItReferee":
        if turn == self.game.turn:
            return self
        records = {
            number: SheetRecord(turn, record.standing).after(SheetStep.TURN_SET)
            for number, record in self.records.items()
        }
        return replace(self, game=self.game.go_to(turn), records=records, is_reviewing=False)

    def _step(self, numbers: Iterable[int | None], step: SheetStep) -> "InkItReferee":
        changed = {number: self.records[number].after(step) for number in numbers}
        return replace(self, records={**self.records, **changed})

    def _with(self, number: int | None, record: SheetRecord) -> "InkItReferee":
        return replace(self, records={**self.records, number: record})


def _can_wait(kind: str, sheet: SeenSheet) -> bool:
    """For the review: a half-made picture often looks like a letter, and a finger like a stamp."""
    return kind == LETTER or (kind == MAYBE_OVER_LIMIT and sheet.showing is Showing.COVERED)
