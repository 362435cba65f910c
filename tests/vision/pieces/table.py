"""A rendered table with seven known pieces, and a tracker that watches it."""

import math
from dataclasses import replace

import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.geometry import Pose, box, polar, polygon, regular
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.pieces import Cutout, LaidPiece, PrintedSide
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.table import Table
from vision.pieces.tracker import PieceTracker

SQUARE, BAR, DISC, RING, TRIANGLE, PLANK, HEXAGON = range(7)
WOOD, EVEN = Table(), Light()
CAMERA = CameraModel(size=(820, 616), height_mm=470)
_SHAPES = (
    (box(44, 44), (), (50, 50, 210), "stripes"),
    (box(100, 16), (), (190, 90, 40), "checks"),
    (regular(22), (), (60, 160, 50), "dots"),
    (regular(28), (regular(15),), (160, 50, 130), "stripes"),
    (((-20, -15), (40, -15), (-20, 30)), (), (40, 40, 40), "zigzag"),
    (box(66, 30), (), (180, 170, 40), "grid"),
    (regular(24, 6), (), (170, 110, 235), "checks"),
)


class WatchedTable:
    """Pieces are named by the constants above; `follow` translates the tracker's ids to them."""

    def __init__(
        self, table=WOOD, patterned=False, taught=True, colour=None, props=(), zoom=1, light=EVEN
    ):
        self.scene = Scene(table, light, CAMERA)
        self._renderer, self._moment = Renderer(), 0
        self.empty = self.picture()
        for name, (outline, holes, own, pattern) in enumerate(_SHAPES):
            front, back = PrintedSide(colour or own), PrintedSide(colour or own, pattern, angle=25)
            outline, *holes = (polygon(np.multiply(ring, zoom)) for ring in (outline, *holes))
            cutout = Cutout(str(name), outline, tuple(holes), front, back)
            pose = Pose(*polar(145, 360 * name / 7), 20 * name)
            self.scene.lay(LaidPiece(name, cutout, pose, flipped=patterned))
        self.scene.props = list(props)
        self.learn(self.empty if taught else None)

    def learn(self, empty):
        self.tracker = PieceTracker(self.picture(), empty)
        self._names = {
            piece.id: min(range(7), key=lambda name: self.error_px(name, piece))
            for piece in self.tracker.layout.pieces
        }
        self._away = {}

    def picture(self):
        self._moment += 1
        return self._renderer.render(self.scene, self._moment)

    def piece(self, name):
        return next(piece for piece in self.scene.pieces if piece.id == name)

    def seen(self, name):
        return next(p for p in self.tracker.layout.pieces if self._names[p.id] == name)

    def error_px(self, name, seen=None):
        seen = seen or self.seen(name)
        (spot,) = self.scene.camera.to_pixels([self.piece(name).pose.point])
        return math.dist(spot, (seen.x, seen.y))

    def put(self, name, x, y, angle=0, flip=False):
        piece = self._away.pop(name, None) or self.piece(name)
        self.scene.lay(replace(piece, pose=Pose(x, y, angle), flipped=piece.flipped != flip))

    def take_away(self, name):
        self._away[name] = self.piece(name)
        self.scene.pieces.remove(self._away[name])

    def follow(self):
        """The problem if there is one; else the pieces that moved, and the fouls."""
        layout = self.tracker.follow(self.picture())
        moved = {self._names[piece] for piece in layout.moved}
        fouls = {(foul.kind.value, self._names[foul.piece]) for foul in layout.fouls}
        return layout.problem or (moved, fouls)

    def stacking(self):
        return {
            self._names[piece.id]: {self._names[upper] for upper in piece.under}
            for piece in self.tracker.layout.pieces
            if piece.under
        }


def fair(*moved):
    return set(moved), set()
