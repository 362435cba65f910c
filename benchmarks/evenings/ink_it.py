"""Players of Ink It."""

import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.evenings.artist import Artist
from benchmarks.evenings.players import Players
from benchmarks.evenings.record import GameRecord, Outcome, Turn
from benchmarks.evenings.room import life_goes_on, random_room
from benchmarks.heights import TEACHING_TRIES
from companion.engine.referee import Call
from companion.games.ink_it.fouls import LETTER, OVER_LIMIT, foul_behind
from companion.games.ink_it.observations import GAME
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import TURNS, InkIt
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Point, Pose, polygon
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.storage.paths import Paths
from firmware.buttons import Button
from samples.hardships import lay_blank_pad, lay_in_rows
from samples.kits import random_kit
from samples.sheet_labels import fouls_on
from samples.sheet_photos import ink_it_props
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.results import SheetFoul

_PLAYERS = {2: 1, 3: 2, 4: 4, 5: 3, 6: 2, 7: 1, 9: 1}
_OLD_SHEETS = {"cleared": 25, "left": 15, "piled": 15, "lifted": 15, "pushed": 15, "copied": 15}
_CAREFUL_COPY_MM = 0.8
_UNDER_THE_CAMERA_ODDS, _TWO_AT_ONCE_ODDS, _TURNED_ODDS = 0.15, 0.35, 0.08
_FOULS_A_TURN = 2
_FOULS = {OVER_LIMIT: 50, "wrong-ink": 16, "smear": 12, "pen": 12, LETTER: 16}
_CALL_FOR = {"pen": str(SheetFoul.FOREIGN_MARK)}  # the others go by the same name
_NEAT_ROWS_ODDS, _ROW_GAP_MM = 0.3, (1, 12)
_LAST_GROUPS_ODDS, _PAD_IN_VIEW_ODDS, _HALF_OUT_ODDS = 0.2, 0.2, 0.02
_TRIES = 40


class InkItPlayers(Players):
    """A sheet is known by its `subject`, which begins with its turn and its number."""

    def __init__(self, rng: Random, paths: Paths, record: GameRecord, pictures: Path) -> None:
        self._kit = random_kit(rng)
        super().__init__(rng, random_room(rng), paths, record, pictures)
        self._rules = InkIt(around.pick(rng, _PLAYERS))
        self._artist = Artist(rng, self._kit)
        self._places = self._neat_places() if rng.random() < _NEAT_ROWS_ODDS else []
        self._drawn = 0
        self._old_sheets = "none"
        self._in_play: set[str] = set()
        self._uncalled: dict[str, str] = {}  # the planted foul of each sheet

    def play(self) -> None:
        self._teach()
        has_old_sheets = self.rng.random() < _LAST_GROUPS_ODDS
        for _ in range(3 * has_old_sheets):
            self._lay(self._artist.draw(TURNS)[0])
            self.withdraw()
        if self.rng.random() < _PAD_IN_VIEW_ODDS:
            lay_blank_pad(self.rng, self.scene, self._kit)
        self.wait(1)
        self.start(GAME, self._rules.players)
        self.think()
        if has_old_sheets:
            self._tidy()
        if self.rng.random() < 0.5:
            for prop in ink_it_props(self.rng, self._kit):
                around.scatter(self.rng, self.scene, prop)
        for turn in range(1, TURNS + 1):
            self._rules = replace(self._rules, turn=turn)
            first_incident = len(self.record.incidents)
            self._draw()
            self._note_turn(first_incident)
            self._discover()
            self.press_on_to("drawing", "end")
            if self.screen == "end":
                return
            self._artist.end_turn()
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
        return holds.get(foul_behind(call.kind), call.kind in fouls)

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
        self._lay(self._numbered(self._artist.redo(sheet, self._rules.limit), None))
        self.withdraw()

    def _sheet_called(self, call: Call) -> PaperSheet | None:
        return self.scene.sheet_at(polygon(self.scene.camera.to_mm([self.pixel_of(call)]))[0])

    def _teach(self) -> None:
        """As the first start does. If every sheet is refused, the game is played untaught."""
        for _ in range(TEACHING_TRIES):
            pose = Pose(
                *around.spot_in_view(self.rng, self.scene.camera, 0.3), self.rng.gauss(0, 9)
            )
            self.scene.sheets = [replace(drawings.teaching_sheet(self.rng, self._kit), pose=pose)]
            with suppress(LearnError):
                self.umpi.loop.app.keep_kit(GAME, learn_kit(self.camera.picture()))
                break
        else:
            self.record.is_set_up = False
        self.scene.sheets = []

    def _draw(self) -> None:
        rng, expected = self.rng, self._rules.sheets_expected
        cheats = [] if self.record.is_fair else rng.sample(range(expected), _FOULS_A_TURN)
        for place in range(expected):
            foul = around.pick(rng, _FOULS) if place in cheats else None
            if self._old_sheets == "copied" and self._swap_for_a_copy(foul):
                continue
            sheet = self._numbered(*self._artist.draw(self._rules.limit, foul))
            if rng.random() < _UNDER_THE_CAMERA_ODDS:
                self._stamp_in_view(sheet)
            else:
                self.doing = "a sheet is laid"
                self._lay(sheet)
                if place < expected - 1 and rng.random() < _TWO_AT_ONCE_ODDS:
                    continue
                self.withdraw()
            self.think()
            if rng.random() < _HALF_OUT_ODDS:
                self._push_half_out_of_view()
            elif rng.random() < _TURNED_ODDS:
                self._move(rng.choice(self.scene.sheets))
            life_goes_on(self)
        self._end_drawing()

    def _end_drawing(self) -> None:
        """Told that a sheet was not checked, the players slide in any that is half out of view."""
        self.doing = "OK ends the drawing"
        is_cut = bool(self._cut_sheets())
        if not is_cut:
            self._note_counts()
        self.press_on_to("review", "new-or-old", "pairing", "failure")
        if self.screen != "pairing" and not is_cut:
            self.note(Outcome.NEEDLESS_SCREEN, self.screen)
        if self.screen == "review" and is_cut:
            for sheet in self._cut_sheets():
                self._move(sheet)
        if is_cut:
            self._note_counts()
        checked = self._checked_sheets()
        self.press_on_to("pairing")
        for sheet in self.scene.sheets:
            if foul := self._uncalled.pop(sheet.subject, None):
                outcome = Outcome.MISSED if sheet in checked else Outcome.DOUBTED
                self.note(outcome, _CALL_FOR.get(foul, foul), self._pixel_of_sheet(sheet))
        self._in_play.clear()

    def _note_turn(self, first_incident: int) -> None:
        needless = (Outcome.FALSE_CALL, Outcome.NEEDLESS_SCREEN)
        incidents = self.record.incidents[first_incident:]
        stops = [each.kind for each in incidents if each.outcome in needless]
        self.record.turns.append(Turn(self._old_sheets, stops))

    def _swap_for_a_copy(self, foul: str | None) -> bool:
        """In the very place of an old sheet, with one stamp too many or with few enough."""
        limit, sheets = self._rules.limit, self.scene.sheets
        counts = {OVER_LIMIT: [limit + 1], None: range(1, limit + 1)}.get(foul, [])
        for place, old in enumerate(sheets):
            is_honest = old.glyph is None and not fouls_on(old)
            if old.subject not in self._in_play and len(old.impressions) in counts and is_honest:
                self.doing = "a sheet is swapped for a copy"
                self.reach(old.pose.point)
                copy = self._numbered(self._artist.copy(old, _CAREFUL_COPY_MM), foul)
                sheets[place] = replace(copy, pose=old.pose.shifted(self.rng.gauss(0, 1), 0))
                self.withdraw()
                self.think()
                return True
        return False

    def _cut_sheets(self) -> list[PaperSheet]:
        sheets = (sheet for sheet in self.scene.sheets if sheet.subject in self._in_play)
        return [sheet for sheet in sheets if not self.scene.camera.sees(sheet.corners)]

    def _checked_sheets(self) -> list[PaperSheet | None]:
        """Those that Umpi has said nothing about."""
        referee = self.umpi.shown.history.referee
        assert isinstance(referee, InkItReferee)
        if self.screen == "pairing":
            return list(self.scene.sheets)
        checked = [] if self.screen == "failure" else referee.checked
        return [self._sheet_called(Call("", 0, sheet.centre)) for sheet in checked]

    def _note_counts(self) -> None:
        sheets = [sheet for sheet in self.scene.sheets if sheet.subject in self._in_play]
        counts = sorted(str(len(sheet.impressions)) for sheet in sheets)
        last_line = "".join(self.umpi.shown.view.lines[-1:])
        shown = sorted(filter(str.isdigit, last_line.split()))
        self.record.counts_right.append(shown == counts)
        if shown != counts:
            self.note(Outcome.WRONG_COUNT, f"{''.join(shown)}-for-{''.join(counts)}")

    def _pixel_of_sheet(self, sheet: PaperSheet) -> Point:
        return polygon(self.scene.camera.to_pixels([sheet.pose.point]))[0]

    def _numbered(self, sheet: PaperSheet, foul: str | None) -> PaperSheet:
        self._drawn += 1
        subject = f"{self._rules.turn}.{self._drawn} {sheet.subject}"
        self._in_play.add(subject)
        if foul:
            self._uncalled[subject] = foul
        return replace(sheet, subject=subject)

    def _neat_places(self) -> list[Pose]:
        """The same in every turn, so that a new sheet often lies just where an old one did."""
        trial = replace(self.scene, sheets=[])
        blanks = [PaperSheet(self._kit)] * self._rules.sheets_expected
        lay_in_rows(self.rng, trial, blanks, self.rng.uniform(*_ROW_GAP_MM))
        return [sheet.pose for sheet in trial.sheets]

    def _lay(self, sheet: PaperSheet) -> None:
        """On a free spot, clearing old sheets and clutter away until there is one."""
        rng, scene = self.rng, self.scene
        for place in self._places:
            laid = replace(sheet, pose=place.shifted(*(rng.gauss(0, 0.4) for _ in range(3))))
            in_the_way = [
                each
                for each in scene.sheets
                if not around.is_clear(Scene(sheets=[each]), laid.corners, -1)
            ]
            if not any(each.subject in self._in_play for each in in_the_way):
                self.reach(place.point)
                scene.sheets = [*(each for each in scene.sheets if each not in in_the_way), laid]
                scene.props = [
                    prop
                    for prop in scene.props
                    if around.is_clear(Scene(props=[prop]), laid.corners, 2)
                ]
                return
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

    def _stamp_in_view(self, sheet: PaperSheet) -> None:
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

    def _push_half_out_of_view(self) -> None:
        self.doing = "a sheet is pushed half out of view"
        rng, scene, sheet = self.rng, self.scene, self.scene.sheets[-1]
        width, height = scene.camera.view_mm
        at_edge = Pose(rng.choice((-0.5, 0.5)) * width, rng.uniform(-0.3, 0.3) * height)
        pushed = replace(sheet, pose=scene.camera.aim.carrying(at_edge))
        if around.is_clear(scene, pushed.corners, 2):
            self.reach(sheet.pose.point)
            scene.sheets[-1] = pushed
            self.withdraw()
            self.think()

    def _move(self, sheet: PaperSheet) -> None:
        self.doing = "a sheet is moved"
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
        way = self._old_sheets = around.pick(rng, _OLD_SHEETS)
        self.doing = f"old sheets are {way}"
        self.wait(rng.uniform(0.2, 1.6))
        self.reach(scene.sheets[-1].pose.point)
        scene.props = [prop for prop in scene.props if prop.kind != "card"]
        if way == "cleared":
            scene.sheets = []
        elif way == "piled":
            self._pile_up()
        elif way in ("lifted", "pushed"):
            sheets, scene.sheets = scene.sheets[-self._rules.sheets_expected :], []
            if way == "lifted":
                self.withdraw()
                self.wait(2)
            for sheet in sheets:
                self._lay(sheet)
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
