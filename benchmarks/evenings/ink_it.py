"""Players of Ink It."""

import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.evenings.players import Players
from benchmarks.evenings.record import GameRecord, Outcome
from benchmarks.evenings.room import life_goes_on, random_room
from benchmarks.heights import TEACHING_TRIES
from companion.engine.referee import Call
from companion.games.ink_it.observations import GAME
from companion.games.ink_it.rules import TURNS, InkIt
from companion.games.ink_it.sheets import LETTER, OVER_LIMIT
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.kits import random_kit
from companion.simulator.scenes.generate.sheet_photos import ink_it_props
from companion.simulator.scenes.geometry import Pose, polygon
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheet_labels import fouls_on, label_sheets
from companion.simulator.scenes.sheets import Sheet
from companion.storage.paths import Paths
from firmware.buttons import Button
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.results import SheetFoul

_PLAYERS = {2: 1, 3: 2, 4: 4, 5: 3, 6: 2, 7: 1, 9: 1}
_OLD_SHEETS = {"cleared": 50, "left": 25, "moved aside": 25}
_UNDER_THE_CAMERA_ODDS, _TWO_AT_ONCE_ODDS, _TURNED_ODDS = 0.15, 0.35, 0.08
_FOULS_A_TURN = 2
_FOULS = {OVER_LIMIT: 50, "wrong-ink": 16, "smear": 12, "pen": 12, LETTER: 16}
_CALL_FOR = {"pen": str(SheetFoul.FOREIGN_MARK)}  # the others go by the same name
_FEWEST_FOR_A_LETTER = 2
_TRIES = 40


class InkItPlayers(Players):
    """A sheet is known by its `subject`, which begins with its turn and its number."""

    def __init__(self, rng: Random, paths: Paths, record: GameRecord, pictures: Path) -> None:
        self._kit = random_kit(rng)
        super().__init__(rng, random_room(rng), paths, record, pictures)
        self._rules = InkIt(around.pick(rng, _PLAYERS))
        self._drawn = 0
        self._in_play: set[str] = set()
        self._uncalled: dict[str, str] = {}  # the planted foul of each sheet

    def play(self) -> None:
        self._teach()
        self.start(GAME, self._rules.players)
        if self.rng.random() < 0.5:
            for prop in ink_it_props(self.rng, self._kit):
                around.scatter(self.rng, self.scene, prop)
        for turn in range(1, TURNS + 1):
            self._rules = replace(self._rules, turn=turn)
            self._draw()
            self._discover()
            self.press_on_to("drawing", "end")
            if self.screen == "end":
                return
            self._tidy()

    def is_true(self, call: Call) -> bool:
        sheet = self._sheet_called(call)
        if sheet is None or sheet.subject not in self._in_play:
            return False
        holds = {
            OVER_LIMIT: len(sheet.impressions) > self._rules.limit,
            LETTER: sheet.glyph not in (None, "?"),
        }
        fouls = {_CALL_FOR.get(foul, foul) for foul in fouls_on(sheet)}
        return holds.get(call.kind, call.kind in fouls)

    def own_up(self, call: Call) -> bool:
        sheet = self._sheet_called(call)
        is_first = sheet is not None and self._uncalled.pop(sheet.subject, None) is not None
        if is_first:
            self.note(Outcome.CALLED, call.kind)
        return is_first

    def put_right(self, call: Call) -> None:
        """The sheet is taken away, upheld and taken away, or upheld and left. Another is drawn."""
        sheet = self._sheet_called(call)
        assert sheet is not None
        way = self.rng.choice(("taken away", "upheld and taken away", "upheld"))
        self.doing = f"a sheet is {way}"
        if "upheld" in way:
            self.press(Button.OK)
        self.reach(sheet.pose.point)
        self._in_play.remove(sheet.subject)
        if "taken away" in way:
            self.scene.sheets.remove(sheet)
        self._lay(self._drawing(None))
        self.withdraw()

    def _sheet_called(self, call: Call) -> Sheet | None:
        return self.scene.sheet_at(polygon(self.scene.camera.to_mm([self.pixel_of(call)]))[0])

    def _teach(self) -> None:
        """As the first start does. If every sheet is refused, the game is played untaught."""
        for _ in range(TEACHING_TRIES):
            pose = Pose(
                *around.spot_in_view(self.rng, self.scene.camera, 0.3), self.rng.gauss(0, 9)
            )
            self.scene.sheets = [replace(drawings.teaching_sheet(self.rng, self._kit), pose=pose)]
            with suppress(LearnError):
                self.umpi.loop.app.keep_kit(learn_kit(self.camera.picture()))
                break
        else:
            self.record.is_set_up = False
        self.scene.sheets = []

    def _draw(self) -> None:
        rng, expected = self.rng, self._rules.sheets_expected
        cheats = [] if self.record.is_fair else rng.sample(range(expected), _FOULS_A_TURN)
        for place in range(expected):
            sheet = self._drawing(around.pick(rng, _FOULS) if place in cheats else None)
            if rng.random() < _UNDER_THE_CAMERA_ODDS:
                self._stamp_in_view(sheet)
            else:
                self.doing = "a sheet is laid"
                self._lay(sheet)
                if place < expected - 1 and rng.random() < _TWO_AT_ONCE_ODDS:
                    continue
                self.withdraw()
            self.think()
            if rng.random() < _TURNED_ODDS:
                self._turn_a_sheet()
            life_goes_on(self)
        self.record.counts_right.append(self._shows_true_counts())
        self.doing = "OK ends the drawing"
        self.press_on_to("pairing")
        for sheet in self.scene.sheets:
            if foul := self._uncalled.pop(sheet.subject, None):
                spot = polygon(self.scene.camera.to_pixels([sheet.pose.point]))[0]
                self.note(Outcome.MISSED, _CALL_FOR.get(foul, foul), spot)
        self._in_play.clear()

    def _shows_true_counts(self) -> bool:
        sheets = [sheet for sheet in self.scene.sheets if sheet.subject in self._in_play]
        counts = sorted(str(len(sheet.impressions)) for sheet in sheets)
        return sorted(self.umpi.shown.view.lines[-1].split()) == counts

    def _drawing(self, foul: str | None) -> Sheet:
        if foul == LETTER and self._rules.limit < _FEWEST_FOR_A_LETTER:
            foul = OVER_LIMIT
        sheet = next(filter(None, (self._attempt(foul) for _ in range(_TRIES))), None)
        if sheet is None:  # these stamps and this paper cannot make it
            sheet, foul = drawings.random_drawing(self.rng, self._kit, self._rules.limit), None
        self._drawn += 1
        subject = f"{self._rules.turn}.{self._drawn} {sheet.subject}"
        self._in_play.add(subject)
        if foul:
            self._uncalled[subject] = foul
        return replace(sheet, subject=subject)

    def _attempt(self, foul: str | None) -> Sheet | None:
        """An honest picture, but for the foul. One stamp too many is the hardest excess to see."""
        most = self._rules.limit + (foul == OVER_LIMIT)
        sheet = drawings.random_figure(self.rng, self._kit, foul == LETTER, most)
        if sheet is None or foul in (None, LETTER):
            return sheet
        if foul != OVER_LIMIT:
            return drawings.with_foul(self.rng, sheet, str(foul))
        if len(sheet.impressions) < most:
            return None
        return None if "stacked" in label_sheets(Scene(sheets=[sheet]))[0]["tags"] else sheet

    def _lay(self, sheet: Sheet) -> None:
        """On a free spot, clearing old sheets and clutter away until there is one."""
        rng, scene = self.rng, self.scene
        while True:
            for _ in range(_TRIES):
                angle = rng.choice((0, 0, 90, 180)) + rng.gauss(0, 15)
                laid = replace(sheet, pose=Pose(*around.spot_in_view(rng, scene.camera), angle))
                in_view = scene.camera.sees(laid.corners, 15 * scene.camera.px_per_mm)
                if in_view and around.is_clear(scene, laid.corners, 2):
                    self.reach(laid.pose.point)
                    scene.sheets.append(laid)
                    return
            if old := [each for each in scene.sheets if each.subject not in self._in_play]:
                self.reach(old[-1].pose.point)
                scene.sheets.remove(old[-1])
            else:
                scene.props = scene.props[:-1]

    def _stamp_in_view(self, sheet: Sheet) -> None:
        """The hand leaves for fresh ink after some impressions, and not after others."""
        self.doing = "a sheet is stamped under the camera"
        self._lay(replace(sheet, impressions=(), marks=(), glyph=None))
        pose = self.scene.sheets[-1].pose
        for count, impression in enumerate(sheet.impressions):
            if self.rng.random() < 0.5:
                self.withdraw()
                self.wait(1.4)
            self.reach(pose.carrying(impression.pose).point)
            so_far = sheet.impressions[: count + 1]
            self.scene.sheets[-1] = replace(self.scene.sheets[-1], impressions=so_far)
        self.scene.sheets[-1] = replace(sheet, pose=pose)
        self.withdraw()

    def _turn_a_sheet(self) -> None:
        self.doing = "a sheet is moved"
        sheet = self.rng.choice(self.scene.sheets)
        self.reach(sheet.pose.point)
        self.scene.sheets.remove(sheet)
        self._lay(sheet)
        self.withdraw()
        self.think()

    def _discover(self) -> None:
        """A word card is laid by each sheet, often on its edge."""
        rng, scene = self.rng, self.scene
        self.doing = "word cards are laid"
        self.reach(scene.sheets[-1].pose.point)
        for sheet in scene.sheets[-self._rules.sheets_expected :]:
            below = Pose(0, self._kit.paper.size_mm[1] / 2 + rng.uniform(10, 45), rng.gauss(0, 8))
            word = rng.choice(around.WORDS[:4])
            scene.props.append(Prop("card", sheet.pose.carrying(below), self._kit.inks[0], word))
        self.withdraw()
        self.think()
        self.press_on_to("reveal")
        if rng.random() < 0.12:
            self.press(Button.NO)
            self.press(Button.NO)

    def _tidy(self) -> None:
        """After the limit has dropped, so that Umpi sees the old sheets under the new one."""
        rng, scene = self.rng, self.scene
        way = around.pick(rng, _OLD_SHEETS)
        self.doing = f"old sheets are {way}"
        self.wait(rng.uniform(0.2, 1.6))
        self.reach(scene.sheets[-1].pose.point)
        scene.props = [prop for prop in scene.props if prop.kind != "card"]
        if way == "cleared":
            scene.sheets = []
        elif way == "moved aside":
            self._pile_up()
        self.withdraw()
        self.think()

    def _pile_up(self) -> None:
        """Loosely, at one side, and not always wholly in view."""
        rng, scene = self.rng, self.scene
        width, height = scene.camera.view_mm
        inset = math.hypot(*self._kit.paper.size_mm) * rng.uniform(0.2, 0.7)
        pile = Pose(rng.choice((-1, 1)) * (width / 2 - inset), height * rng.uniform(-0.3, 0.3))
        scene.props = [p for p in scene.props if math.dist(p.pose.point, pile.point) > 150]
        scene.sheets = [
            replace(sheet, pose=pile.shifted(rng.gauss(0, 6), rng.gauss(0, 6), rng.gauss(0, 8)))
            for sheet in scene.sheets[-4:]
        ]
