"""Readings made by hand, for testing the referees without a camera."""

from companion.games.catalogue import new_play
from companion.referee.match import SEEN, Event
from companion.referee.play import START

SQUARE = [[0, 0], [40, 0], [40, 40], [0, 40]]


def ink_play(players=4, decoys=0, **settings):
    setup = {"players": players, "decoys": decoys, "old_drawings": []}
    setup |= {"extra_life": False, "foul_costs_life": False} | settings
    return new_play().after(Event(START, {"game": "ink-it", "setup": setup, "choices": {}}))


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


def sheets_seen(play, *sheets, handed_in=False):
    facts = {"turn": play.match.round, "handed_in": handed_in, "height": 0.75}
    return play.after(Event(SEEN, facts | {"sheets": list(sheets)}))


def ok(play, times=1):
    """As the buttons do it, with a check that finds nothing new."""
    for _ in range(times):
        if call := play.match.call:
            play = play.after(call.ruled("upheld"))
        else:
            for event in play.match.on_ok(None):
                play = play.after(Event(event.kind, {"checked": True} if event.data else {}))
    return play


def no(play, times=1):
    for _ in range(times):
        call = play.match.call
        play = play.after(call.ruled("overruled") if call else play.match.on_no()[0])
    return play


def undo(play):
    return play.after(Event("undo"))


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
        self.play = new_play().after_all([start, Event("cleared"), Event("learnt", learnt)])
        if confirm:
            self.ok()

    @staticmethod
    def home(piece):
        return [0.1 + 0.12 * piece, 0.1]

    @property
    def match(self):
        return self.play.match

    @property
    def call(self):
        return self.match.call and self.match.call.kind

    @property
    def moves(self):
        return len(self.match.pieces.counted_moves)

    def ok(self, times=1):
        self.play = ok(self.play, times)

    def no(self):
        self.play = no(self.play)

    def undo(self):
        self.play = undo(self.play)

    def do(self, kind):
        self.play = self.play.after(Event(kind))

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
        reading = self._facts(self.match.watch.brief["counts_in_round"]) | facts
        self.play = self.play.after(Event(SEEN, reading))

    def _facts(self, counts_in_round):
        facts = {"set_up": "table+", "lost": False, "counts_in_round": counts_in_round}
        facts |= {"height": 0.75, "pieces": list(self.poses.values())}
        return facts | {"moved": [], "fouls": [], "letters": []}
