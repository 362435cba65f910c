"""Readings made by hand, for testing the referees without a camera."""

from companion.engine.history import START
from companion.engine.referee import SEEN, Event
from companion.games.catalogue import new_history

SQUARE = [[0, 0], [40, 0], [40, 40], [0, 40]]


def ink_game(players=4, decoys=0, **settings):
    setup = {"players": players, "decoys": decoys, "old_drawings": []}
    setup |= {"extra_life": False, "foul_costs_life": False} | settings
    return new_history().after(Event(START, {"game": "ink-it", "setup": setup, "choices": {}}))


def sheet(count, x=0.2, y=0.3, **facts):
    corners = [[x, y], [x + 0.15, y], [x + 0.15, y + 0.15], [x, y + 0.15]]
    marks = [["circle", x + 0.02 * n, y + 0.07] for n in range(count)]
    return {
        "drawing": {"corners": corners, "marks": marks, "ink": 0.03 * count**0.5},
        "least_count": count,
        "sure": True,
        "fouls": [],
        "letter": False,
        "ruling": None,
        "new_ink": False,
        "left_over": False,
    } | facts


def sheets_seen(history, *sheets, handed_in=False):
    facts = {"turn": history.referee.round, "handed_in": handed_in, "height": 0.75}
    return history.after(Event(SEEN, facts | {"sheets": list(sheets)}))


def ok(history, times=1):
    """As the buttons do it, with a check that finds nothing new."""
    for _ in range(times):
        if call := history.referee.call:
            history = history.after(call.ruled("upheld"))
        else:
            for event in history.referee.on_ok(None):
                history = history.after(Event(event.kind, {"checked": True} if event.data else {}))
    return history


def no(history, times=1):
    for _ in range(times):
        call = history.referee.call
        history = history.after(call.ruled("overruled") if call else history.referee.on_no()[0])
    return history


def undo(history):
    return history.after(Event("undo"))


class ShapeTable:
    """A game of Shape it whose pieces are moved by hand. They begin in a row."""

    def __init__(self, players=2, mode="normal", pieces=7, confirm=True):
        setup = {"players": players, "mode": mode, "camera": True, "name": "table"}
        start = Event(START, {"game": "shape-it", "setup": setup, "choices": {}})
        self.poses = {
            n: {"id": n, "spot": self.home(n), "size": 0.08, "angle": 0}
            | {"symmetry": 1, "flipped": False}
            for n in range(pieces)
        }
        learnt = self._facts(None) | {"outlines": [[SQUARE]] * pieces}
        self.history = new_history().after_all([start, Event("cleared"), Event("learnt", learnt)])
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
        return len(self.referee.pieces.counted_moves)

    def ok(self, times=1):
        self.history = ok(self.history, times)

    def no(self):
        self.history = no(self.history)

    def undo(self):
        self.history = undo(self.history)

    def do(self, kind):
        self.history = self.history.after(Event(kind))

    def move(self, *pieces, foul=None, letter=(), **pose):
        for piece in pieces:
            x, y = self.poses[piece]["spot"]
            self.poses[piece] = self.poses[piece] | {"spot": [x, y + 0.1]} | pose
        fouls = [{"kind": foul, "piece": piece} for piece in pieces if foul]
        self.see(moved=list(pieces), fouls=fouls, letters=[list(letter)] if letter else [])

    def put_back(self, piece, foul=None):
        """Roughly, as hands do."""
        x, y = self.home(piece)
        self.move(piece, foul=foul, spot=[x + 0.01, y - 0.01], angle=7, flipped=False)

    def take_away(self, piece):
        pose = self.poses.pop(piece)
        self.see(fouls=[{"kind": "missing", "piece": piece}])
        self.poses[piece] = pose

    def see(self, **facts):
        reading = self._facts(self.referee.watch.brief["counts_in_round"]) | facts
        self.history = self.history.after(Event(SEEN, reading))

    def _facts(self, counts_in_round):
        facts = {"set_up": "table+", "lost": False, "counts_in_round": counts_in_round}
        facts |= {"height": 0.75, "pieces": list(self.poses.values())}
        return facts | {"moved": [], "fouls": [], "letters": []}
