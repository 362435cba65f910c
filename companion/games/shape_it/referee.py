"""Referees Shape it: the set-up, which piece is called, and what each press does."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.engine.events import Event, Overruled, Ruling
from companion.engine.observer import Task
from companion.engine.referee import Call, Result
from companion.engine.refereeing import CallDropped, LevelSet, Refereeing
from companion.engine.view import Spot
from companion.games.shape_it.events import (
    Confirmed,
    DifferentWords,
    FigureJudged,
    LayAgain,
    MovesSet,
    MovingDone,
    NoCamera,
    SameWord,
    SetUpAgain,
    ShapeItSetup,
    SpendExtraMove,
    SpendSilence,
)
from companion.games.shape_it.moves import MISSING, Pieces
from companion.games.shape_it.observations import (
    GAME,
    Cleared,
    FollowPieces,
    LearnPieces,
    Learnt,
    PieceOutline,
    PiecesSeen,
    SeeEmptyTable,
    ShapeItSeen,
)
from companion.games.shape_it.rules import Mode, RoundPhase, ShapeIt

LETTER = "letter"
EXTRA_MOVE = "extra-move"  # a move too many, with a token left to pay for it
MOVE_TOO_MANY = "move-too-many"
PUT_BACK = "put-back"  # an upheld foul, until it is mended or let go
_COUNTS = (EXTRA_MOVE, MOVE_TOO_MANY)
_MISSING_PATIENCE_S = 10.0  # a player may be holding the piece while thinking; OK calls it at once


class Stage(StrEnum):
    CLEAR_TABLE = "clear-table"
    LAY_CIRCLE = "lay-circle"
    CONFIRM = "confirm"
    WATCHED = "watched"
    UNWATCHED = "unwatched"


@dataclass(frozen=True)
class ShapeItReferee:
    game: ShapeIt
    set_up: str  # names the learnt pieces. It grows by a "+" each time that they are learnt
    stage: Stage = Stage.CLEAR_TABLE
    refereeing: Refereeing = field(default_factory=Refereeing)
    outlines: tuple[PieceOutline, ...] = ()  # by piece
    has_odd_outline: bool = False
    pieces: Pieces = field(default_factory=Pieces)
    view_height: float = 0.75  # of the camera's picture, in widths
    letters: tuple[frozenset[int], ...] = ()  # for each, the pieces that seem to form it
    faint_letters: tuple[frozenset[int], ...] = ()
    is_figure_judged: bool = False  # so faint letters are asked about too
    allowed_figures: frozenset[frozenset[int]] = frozenset()  # until one of their pieces moves
    upheld: Call | None = None
    seen_in_round: int = 0  # the round of the last observation

    @classmethod
    def begin(cls, setup: ShapeItSetup) -> "ShapeItReferee":
        game = ShapeIt(setup.players, setup.mode)
        return cls(game, setup.name, Stage.CLEAR_TABLE if setup.camera else Stage.UNWATCHED)

    @property
    def round(self) -> int:
        return self.game.round

    @property
    def lives(self) -> int:
        return self.game.lives

    @property
    def is_setting_up(self) -> bool:
        return self.stage not in (Stage.WATCHED, Stage.UNWATCHED)

    @property
    def call(self) -> Call | None:
        calls = self._open_calls()
        if upheld := self._upheld_among(calls):
            return replace(upheld, kind=PUT_BACK, patience_s=0)
        return min(calls, key=lambda call: call.patience_s, default=None)

    @property
    def result(self) -> Result | None:
        game = self.game
        if game.phase is not RoundPhase.OVER:
            return None
        league = f"{GAME} {game.mode}" if game.mode is Mode.SUDDEN_DEATH else GAME
        return Result(game.is_won, game.cards, league, game.cards)

    @property
    def watch(self) -> Task | None:
        if self.stage is not Stage.WATCHED or self.game.phase is RoundPhase.OVER:
            return None
        if not self._is_refereeing:
            return FollowPieces(self.set_up, None)
        return FollowPieces(self.set_up, self.round, self.pieces.count >= self.game.moves_allowed)

    @property
    def check(self) -> Task | None:
        if self.stage is Stage.CLEAR_TABLE:
            return SeeEmptyTable()
        if self.stage is Stage.LAY_CIRCLE:
            return LearnPieces(self.set_up + "+")
        return self.watch if self._is_refereeing else None

    @property
    def check_is_optional(self) -> bool:
        return not self.is_setting_up

    @property
    def counts_down(self) -> bool:
        return not self.is_setting_up and self.game.phase is RoundPhase.MOVING

    @property
    def actions(self) -> tuple[Event, ...]:
        if self.is_setting_up:
            return ()
        tokens = ((SpendExtraMove(), self.game.extra_moves), (SpendSilence(), self.game.silences))
        set_up = (SetUpAgain(),) if self.refereeing.uses_camera else ()
        return (*(spend for spend, left in tokens if left), *set_up)

    def on_ok(self, checked: ShapeItSeen | None) -> tuple[Event, ...]:
        if self.stage is Stage.CONFIRM:
            return (Confirmed(),)
        if self.is_setting_up:
            return (checked or NoCamera(),)
        if self.game.phase is not RoundPhase.MOVING:
            return (SameWord(),)
        if checked is None:
            return (MovingDone(),)
        if (now := self.after(checked)).call:
            return (checked,)
        return (checked, FigureJudged() if now.after(FigureJudged()).call else MovingDone())

    def on_no(self) -> tuple[Event, ...]:
        if self.stage is Stage.CONFIRM:
            return (LayAgain(),)
        return (NoCamera() if self.is_setting_up else DifferentWords(),)

    def after(self, event: Event) -> "ShapeItReferee":
        referee = self._apply(event)
        for foul in referee.pieces.open_fouls:
            if not referee.refereeing.calls(foul.kind, is_count=False):
                referee = referee._let_go(foul.kind, foul.piece)
        if referee.upheld and not referee._upheld_among(referee._open_calls()):
            return replace(referee, upheld=None)
        return referee

    @property
    def _is_refereeing(self) -> bool:
        return self.stage is Stage.WATCHED and self.game.phase is RoundPhase.MOVING

    def _apply(self, event: Event) -> "ShapeItReferee":
        match event:
            case PiecesSeen():
                return self._see(event)
            case Ruling():
                return self._rule(event)
            case LevelSet() | CallDropped():
                refereeing = self.refereeing.after(event)
                stage = self.stage if refereeing.uses_camera else Stage.UNWATCHED
                return replace(self, refereeing=refereeing, stage=stage)
            case MovesSet(count=count):
                return replace(self, pieces=self.pieces.with_count(count))
            case Cleared() | LayAgain():
                return replace(self, stage=Stage.LAY_CIRCLE)
            case Learnt():
                return self._learn(event)
            case Confirmed():
                return replace(self, stage=Stage.WATCHED)
            case NoCamera():
                return replace(self, stage=Stage.UNWATCHED)
            case SetUpAgain():
                return replace(self, stage=Stage.CLEAR_TABLE)
            case FigureJudged():
                return replace(self, is_figure_judged=True)
            case MovingDone():
                return replace(self, game=self.game.end_moving(), is_figure_judged=False)
            case SameWord() | DifferentWords():
                game = self.game.guess(same_word=isinstance(event, SameWord))
                pieces = self.pieces if game.round == self.round else self.pieces.as_they_lie()
                return replace(self, game=game, pieces=pieces)
            case SpendSilence():
                return replace(self, game=self.game.spend_silence())
            case SpendExtraMove():
                return replace(self, game=self.game.spend_extra_move())
        raise ValueError(f"Shape it has no event {event.KIND!r}")

    def _learn(self, learnt: Learnt) -> "ShapeItReferee":
        """Of the pieces that were followed before, only this round's count of moves is kept."""
        referee = ShapeItReferee(
            self.game,
            learnt.set_up,
            Stage.CONFIRM,
            self.refereeing,
            learnt.outlines,
            learnt.has_odd_outline,
            Pieces(moves_added=min(self.pieces.count, self.game.moves_allowed)),
        )
        return referee._see(PiecesSeen(learnt.set_up, height=learnt.height, pieces=learnt.pieces))

    def _see(self, seen: PiecesSeen) -> "ShapeItReferee":
        if seen.set_up != self.set_up:
            return self
        if seen.lost:
            pieces = replace(self.pieces.forgive_moves_past(self.game.moves_allowed), fouls=())
            return replace(self, pieces=pieces, letters=(), faint_letters=())
        is_called = any(call.kind != MISSING for call in self._open_calls())
        return replace(
            self,
            seen_in_round=self.round,
            pieces=self.pieces.see(seen, self._excused(seen), is_called),
            view_height=seen.height,
            letters=tuple(map(frozenset, seen.letters)),
            faint_letters=tuple(map(frozenset, seen.faint_letters)),
            is_figure_judged=self.is_figure_judged and (is_called or not seen.moved),
            allowed_figures=frozenset(
                figure for figure in self.allowed_figures if figure.isdisjoint(seen.moved)
            ),
        )

    def _excused(self, seen: PiecesSeen) -> set[int]:
        """The pieces whose changes in this observation do not belong to this round's moving."""
        counts = seen.counts_in_round == self.round and self._is_refereeing
        has_missed_a_round = self.seen_in_round < self.round - 1
        is_mending_letter = self.upheld is not None and self.upheld.kind == LETTER
        if not counts or has_missed_a_round or is_mending_letter:
            return set(self.pieces.poses)
        # A round's first observation may hold moves that were made during the guess before it.
        is_first = self.seen_in_round != self.round
        return set(seen.moved_earlier) - {foul.piece for foul in seen.fouls} if is_first else set()

    def _open_calls(self) -> list[Call]:
        if not self._is_refereeing:
            return []
        # While a piece is hidden, another may be mistaken for it, so an accusation waits.
        is_in_doubt = bool(self.pieces.hidden - self.pieces.long_hidden) and not self.upheld
        calls = [
            self._call_on(foul.kind, foul.piece, foul.before.spot)
            for foul in self.pieces.open_fouls
            if foul.kind == MISSING or not is_in_doubt
        ]
        if excess := self.pieces.moves_past(self.game.moves_allowed):
            kind = EXTRA_MOVE if self.game.extra_moves else MOVE_TOO_MANY
            calls.append(self._call_on(kind, excess[-1].piece, excess[-1].before.spot))
        for letter in self._letters_to_ask_about:
            if not any(letter <= figure for figure in self.allowed_figures):
                spots = [self._spot_of(piece, (0, 0)) for piece in letter]
                x, y = (sum(axis) / len(spots) for axis in zip(*spots, strict=True))
                calls.append(Call(LETTER, min(letter), (x, y)))
        return [call for call in calls if self.refereeing.calls(call.kind, call.kind in _COUNTS)]

    @property
    def _letters_to_ask_about(self) -> list[frozenset[int]]:
        """A half-made figure often looks a little like a letter, so those wait for the OK."""
        moved = {move.piece for move in self.pieces.moves} if self.is_figure_judged else set()
        return [*self.letters, *(letter for letter in self.faint_letters if letter & moved)]

    def _call_on(self, kind: str, piece: int, last_spot: Spot) -> Call:
        patience_s = 0 if piece in self.pieces.poses else _MISSING_PATIENCE_S
        return Call(kind, piece, self._spot_of(piece, last_spot), patience_s)

    def _spot_of(self, piece: int, if_absent: Spot) -> Spot:
        return self.pieces.poses[piece].spot if piece in self.pieces.poses else if_absent

    def _upheld_among(self, calls: list[Call]) -> Call | None:
        upheld = self.upheld and (self.upheld.kind, self.upheld.subject)
        return next((call for call in calls if (call.kind, call.subject) == upheld), None)

    def _rule(self, ruling: Ruling) -> "ShapeItReferee":
        kind, subject = ruling.kind, ruling.subject
        if kind == PUT_BACK and self.upheld:
            return self._let_go(self.upheld.kind, subject)
        if isinstance(ruling, Overruled):
            return replace(self, refereeing=self.refereeing.overrule(kind))._let_go(kind, subject)
        if kind == MISSING:
            return self._let_go(kind, subject)
        if kind == EXTRA_MOVE:
            return replace(self, game=self.game.spend_extra_move())
        return replace(self, upheld=Call(kind, subject, self._spot_of(subject, (0, 0))))

    def _let_go(self, kind: str, subject: int) -> "ShapeItReferee":
        """Play goes on from the table as it lies."""
        if kind == LETTER:
            figures = {letter for letter in self._letters_to_ask_about if subject in letter}
            return replace(self, allowed_figures=self.allowed_figures | figures)
        if kind in _COUNTS:
            return replace(self, pieces=self.pieces.forgive_moves_past(self.game.moves_allowed))
        return replace(self, pieces=self.pieces.forgive_foul(subject))
