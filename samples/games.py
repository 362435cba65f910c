"""Random labelled games of Shape it: new pieces, table, light and camera for each seed."""

from dataclasses import dataclass, replace
from random import Random
from typing import TypedDict

from companion.simulator.scenes.generate import moves
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.cutouts import random_cutouts
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.piece_labels import PieceLabel, label_pieces
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene

PHOTOS_PER_GAME = 20
_LANDINGS: dict[str, moves.Landing] = {
    "move": "apart",
    "move-beside": "beside",
    "move-onto": "onto",
    "move-pile": "pile",
}
# Weights of what happens between photos. Fouls and mishaps are far commoner than in play.
_EVENTS = {
    "move": 12,
    "move-beside": 14,
    "move-onto": 19,
    "move-pile": 5,
    "rotate": 4,
    "slide": 3,
    "two-moves": 6,
    "picture": 3,
    "character": 6,
    "flip": 4,
    "covered": 7,
    "missing": 2.5,
    "still": 2,
    "nudge": 3,
    "light": 4,
    "shadow": 2,
    "bump": 3,
    "cards": 3,
    "fingertips": 1,
    "hand": 5,
    "blur": 0.5,
    "dark": 0.5,
}
_BLOCKING = ("hand", "blur", "dark")
_FOULS = {"flip": "flipped", "covered": "covered", "missing": "missing"}
_DECKS = ((80, 160, 60), (160, 110, 230), (50, 140, 240))  # green, pink, orange


class LayoutTruth(TypedDict):
    photo: str
    tags: list[str]  # what happened, then what holds for the whole game
    blocked: bool
    pieces: list[PieceLabel]
    moved: list[int]
    fouls: list[str]
    glyph: str | None


@dataclass(frozen=True)
class LayoutPhoto:
    scene: Scene
    truth: LayoutTruth


@dataclass(frozen=True)
class RandomGame:
    empty: Scene
    photos: tuple[LayoutPhoto, ...]  # the first is the set-up


def random_game(seed: int, photos: int = PHOTOS_PER_GAME) -> RandomGame:
    """Asking for fewer photos gives the start of the same game."""
    play = _GameInProgress(Random(f"game {seed}"))
    taken = [play.photograph(0, "setup", play.set_up, [])]
    while len(taken) < photos:
        event = play.next_event()
        moved = play.act(event)
        if moved is not None and (scene := play.view(event)):
            taken.append(play.photograph(len(taken), event, scene, moved))
    return RandomGame(play.empty, tuple(taken))


def deal_cards(rng: Random, scene: Scene, side: int) -> None:
    """New word cards and tokens, where they fit, down the frame's left (-1) or right (1)."""
    width, height = scene.camera.view_mm
    deck = rng.choice(_DECKS)
    props = [Prop("card", colour=deck, word=word) for word in rng.sample(around.WORDS, 5)]
    props += [Prop("heart", colour=(60, 50, 205))] * rng.randint(1, 2)
    props += [Prop("token", colour=(170, 90, 40))] * rng.randint(0, 1)
    scene.props = [prop for prop in scene.props if prop.kind == "glass"]
    y = -0.44 * height
    for prop in props:
        pose = Pose(side * (width / 2 - rng.uniform(12, 34)), y, rng.gauss(0, 6))
        y += height * (0.135 if prop.kind == "card" else 0.09)
        if around.is_clear(scene, pose.apply(prop.outline)):
            scene.props.append(replace(prop, pose=pose))


class _GameInProgress:
    """One table, as a game goes on."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._side = rng.choice((-1, 1))
        self._taken_away: LaidPiece | None = None
        self._figure = ""  # the name of the last one made
        table, table_tag = around.random_table(rng)
        camera = around.random_camera(rng, view_height_mm=rng.uniform(390, 480))
        light, self._light_tags = around.random_light(rng, camera)
        self._scene = scene = Scene(table, light, camera)
        cutouts, tags = random_cutouts(rng, table)
        patterned = rng.random() < 0.5
        self._tags = ["patterned" if patterned else "plain", table_tag, *tags]

        cards = around.pick(rng, {"before": 35, "with the pieces": 20, "later": 45})
        if cards == "before":
            deal_cards(rng, scene, self._side)
        moves.opening_circle(rng, scene, cutouts, flipped=patterned)
        if rng.random() < 0.1:
            self._tags.append("table-edge")
            scene.table = replace(table, edge=around.table_edge(rng, scene))
        self.empty = replace(scene.copy(), pieces=[])
        if cards == "with the pieces":
            self._tags.append("cards-at-set-up")
            deal_cards(rng, scene, self._side)
        self.set_up = scene.copy()

    def next_event(self) -> str:
        return "return" if self._taken_away else around.pick(self._rng, _EVENTS)

    def act(self, event: str) -> list[int] | None:
        """Change the table, and say which pieces moved; None if the event cannot happen now."""
        rng, scene = self._rng, self._scene
        if event in _LANDINGS:
            moved = moves.move(rng, scene, _LANDINGS[event])
            if moved is not None and rng.random() < 0.25:
                moves.nudge(rng, scene, rng.choice(scene.pieces[:-1]))
        elif event in ("rotate", "slide"):
            moved = moves.adjust(rng, scene, turn=event == "rotate")
        elif event == "two-moves":
            return self._two_moves()
        elif event in ("picture", "character"):
            self._figure, ids = moves.form_figure(rng, scene, event == "character") or ("", None)
            return ids
        elif event == "covered":
            moved = moves.move_covered(rng, scene)
        elif event == "flip":
            first_side = self.set_up.pieces[0].flipped
            piece = rng.choice(moves.free_pieces(scene))
            moved = moves.flip(rng, scene, piece) if piece.flipped == first_side else None
        elif self._taken_away:
            moved = moves.put(rng, scene, self._taken_away, rng.choice(("apart", "beside", "onto")))
            self._taken_away = self._taken_away if moved is None else None
        else:
            return [] if self._disturb(event) else None
        return None if moved is None else [moved]

    def view(self, event: str) -> Scene | None:
        """The table as the camera sees it, with whatever only passes by."""
        rng, scene = self._rng, self._scene.copy()
        match event:
            case "hand":
                scene.hands.append(around.hand_over(rng, rng.choice(scene.pieces).pose.point))
            case "fingertips":
                return scene if around.rest_fingertips(rng, scene) else None
            case "blur":
                blur_px = scene.camera.px_per_mm * rng.uniform(3, 5)
                scene.camera = replace(scene.camera, blur_px=blur_px)
            case "dark":
                scene.light = replace(scene.light, brightness=rng.uniform(0.03, 0.08), glare=None)
            case "shadow":
                shadow = around.random_shadow(rng, scene.camera, hard=rng.random() < 0.4)
                scene.light = replace(scene.light, shadows=(*scene.light.shadows[:1], shadow))
        return scene

    def photograph(self, number: int, event: str, scene: Scene, moved: list[int]) -> LayoutPhoto:
        pieces = label_pieces(scene, self.set_up)
        holds = {
            "clutter": bool(scene.props),
            "deep-pile": any(piece["visible"] < 0.4 for piece in pieces),
            "borderline": event == "fingertips",
        }
        tags = [event, *self._tags, *self._light_tags, *(tag for tag in holds if holds[tag])]
        truth: LayoutTruth = {
            "photo": f"{number:02}.jpg",
            "tags": tags,
            "blocked": event in _BLOCKING,
            "pieces": pieces,
            "moved": sorted(moved),
            "fouls": [_FOULS[event]] if event in _FOULS else [],
            "glyph": self._glyph(event, scene, moved),
        }
        return LayoutPhoto(scene, truth)

    def _glyph(self, event: str, scene: Scene, moved: list[int]) -> str | None:
        """Pieces heaped at random may look like anything, so those photos are left open."""
        if event == "character":
            return self._figure
        loose = [piece for piece in scene.pieces if event != "picture" or piece.id not in moved]
        apart = all(
            around.is_clear(
                replace(scene, pieces=loose[:index], props=[]), piece.rings[0], moves.CLEAR_MM
            )
            for index, piece in enumerate(loose)
        )
        return None if apart or event == "setup" else "?"

    def _two_moves(self) -> list[int] | None:
        """Never of two like pieces, since nobody could say which went where."""
        rng, trial = self._rng, self._scene.copy()
        first = moves.move(rng, trial, rng.choice(("apart", "beside", "onto")))
        alike = [piece.id for piece in trial.pieces if piece.cutout == trial.pieces[-1].cutout]
        second = moves.move(rng, trial, rng.choice(("apart", "beside")), spare=alike)
        if first is None or second is None:
            return None
        self._scene.pieces = trial.pieces
        return [first, second]

    def _disturb(self, event: str) -> bool:
        """Make a change that moves no piece, if it leaves them all in view."""
        rng, scene = self._rng, self._scene
        match event:
            case "missing":
                self._taken_away = rng.choice(moves.free_pieces(scene))
                scene.pieces.remove(self._taken_away)
            case "nudge":
                for piece in rng.sample(scene.pieces, rng.randint(1, 3)):
                    moves.nudge(rng, scene, piece)
            case "light":
                scene.light, self._light_tags = around.random_light(rng, scene.camera)
            case "bump":
                camera = around.bumped(rng, scene.camera)
                if not all(camera.sees(piece.rings[0]) for piece in scene.pieces):
                    return False
                scene.camera = camera
            case "cards":
                deal_cards(rng, scene, self._side)
                width, height = scene.camera.view_mm
                pose = Pose(-self._side * (width / 2 - 30), height * rng.uniform(-0.4, 0.4))
                glass = Prop("glass", pose, around.any_colour(rng))
                if rng.random() < 0.4 and around.is_clear(scene, pose.apply(glass.outline), 25):
                    scene.props.append(glass)
        return True
