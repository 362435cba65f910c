"""Observations written out, for testing the referees without a camera."""

import math
from functools import reduce
from random import Random

from companion.engine.events import Start, Undo, convert
from companion.engine.history import GameHistory
from companion.games.catalogue import GAMES
from companion.games.ink_it.events import InkItSetup
from companion.games.ink_it.observations import SeenSheet, SheetsSeen
from companion.games.shape_it.events import ShapeItSetup
from companion.games.shape_it.observations import Cleared, Learnt, PiecesSeen
from companion.games.shape_it.rules import Mode

PIECE = [[0, 0], [20, 0], [20, 25], [45, 25], [45, 45], [0, 45]]
STAMPS = {
    "circle": [(math.cos(n * math.pi / 6), math.sin(n * math.pi / 6)) for n in range(12)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "triangle": [(0, -1.2), (1.1, 0.7), (-1.1, 0.7)],
    "rectangle": [(-1.3, -0.5), (1.3, -0.5), (1.3, 0.5), (-1.3, 0.5)],
}


def ink_game(players=4, decoys=0, **settings):
    return GameHistory(GAMES).after(Start("ink-it", InkItSetup(players, decoys, **settings), {}))


def sheet(count, x=0.2, y=0.3, picture=0, wrong_inks=0, **fields):
    """Unless it is given a `number`, it is the one piece of paper with that place and picture."""
    rng = Random(picture)
    impressions = []
    for n in range(count):
        stamp = rng.choice(list(STAMPS))
        at = (x + 0.03 + 0.04 * (n % 3) + rng.uniform(0, 0.015), y + 0.03 + 0.045 * (n // 3 % 3))
        at = (at[0], at[1] + rng.uniform(0, 0.015))
        outline = [[at[0] + 0.018 * dx, at[1] + 0.018 * dy] for dx, dy in STAMPS[stamp]]
        impressions.append([stamp, *at, n < wrong_inks, outline])
    corners = [[x, y], [x + 0.15, y], [x + 0.15, y + 0.15], [x, y + 0.15]]
    stored = {
        "number": hash((x, y, picture)) if count or "fouls" in fields else None,
        "corners": corners,
        "impressions": impressions,
        "least_count": count,
        "likely_count": count,
        "fouls": ["wrong-ink"] if wrong_inks else [],
    }
    return convert(stored | fields, SeenSheet)


def sheets_seen(history, *sheets, is_upload=False):
    return history.after(SheetsSeen(history.referee.round, is_upload, 0.75, sheets))


def checked_ok(history, *sheets):
    """One press of OK, whose check sees these sheets."""
    events = history.referee.on_ok(SheetsSeen(history.referee.round, False, 0.75, sheets))
    return reduce(GameHistory.after, events, history)


def ok(history, times=1):
    """As the buttons do it, but without a check, so that sheets may be lacking."""
    for _ in range(times):
        if call := history.referee.call:
            history = history.after(call.upheld())
        else:
            for event in history.referee.on_ok(None):
                history = history.after(event)
    return history


def no(history, times=1):
    for _ in range(times):
        call = history.referee.call
        history = history.after(call.overruled() if call else history.referee.on_no()[0])
    return history


def undo(history):
    return history.after(Undo())


class ShapeTable:
    """A game of Shape it whose pieces are moved by hand. They begin in a row."""

    def __init__(self, players=2, mode="normal", pieces=7, confirm=True):
        start = Start("shape-it", ShapeItSetup(players, Mode(mode), True, "table"), {})
        self.poses = {
            n: {"id": n, "spot": self.home(n), "size": 0.08, "angle": 0}
            | {"symmetry": 1, "flipped": False}
            for n in range(pieces)
        }
        learnt = convert(self._stored(None) | {"outlines": [[PIECE]] * pieces}, Learnt)
        self.history = GameHistory(GAMES).after(start).after(Cleared()).after(learnt)
        if confirm:
            self.ok()

    @staticmethod
    def home(piece):
        return [0.1 + 0.12 * piece, 0.1]

    @property
    def referee(self):
        return self.history.referee

    @property
    def call(self):
        return self.referee.call and self.referee.call.kind

    @property
    def moves(self):
        return self.referee.pieces.count

    def ok(self, times=1):
        self.history = ok(self.history, times)

    def no(self):
        self.history = no(self.history)

    def undo(self):
        self.history = undo(self.history)

    def do(self, event):
        self.history = self.history.after(event)

    def move(self, *pieces, foul=None, letter=(), side=None, **pose):
        for piece in pieces:
            x, y = self.poses[piece]["spot"]
            self.poses[piece] = self.poses[piece] | {"spot": [x, y + 0.1]} | pose
        fouls = [{"kind": foul, "piece": piece} for piece in pieces if foul]
        bearings = [] if side is None else [[piece, side] for piece in pieces]
        letters = [list(letter)] if letter else []
        self.see(moved=list(pieces), fouls=fouls, letters=letters, bearings=bearings)

    def put_back(self, piece, foul=None, side=None):
        """Roughly, as hands do."""
        x, y = self.home(piece)
        self.move(piece, foul=foul, side=side, spot=[x + 0.01, y - 0.01], angle=7, flipped=False)

    def take_away(self, piece):
        pose = self.poses.pop(piece)
        self.see(fouls=[{"kind": "missing", "piece": piece}])
        self.poses[piece] = pose

    def see(self, **fields):
        self.do(self.observation(**fields))

    def observation(self, **fields):
        return convert(self._stored(self.referee.watch.counts_in_round) | fields, PiecesSeen)

    def _stored(self, counts_in_round):
        table = {"height": 0.75, "pieces": list(self.poses.values())}
        return table | {"set_up": "table+", "counts_in_round": counts_in_round}
