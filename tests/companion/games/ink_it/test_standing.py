"""Sheets are shuffled, hidden, lifted and returned at random, with restarts and UNDO between."""

from dataclasses import replace
from random import Random

import pytest

from companion.engine.events import Chose, encode_event
from companion.engine.history import GameHistory
from companion.games.catalogue import GAMES
from companion.games.ink_it.standing import NEXT_STANDING, Standing
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.storage.settings import save_settings
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.observations import ink_game, ok, sheet, sheets_seen, undo
from tests.vision.sheets.tables import SOLID, taught

PLACES = [Pose(x, y) for x in (-150, 0, 150) for y in (-80, 80)]


def test_no_step_makes_an_old_or_a_void_sheet_count_again():
    after = {
        end for (start, _), end in NEXT_STANDING.items() if start in (Standing.OLD, Standing.VOID)
    }
    assert after == {Standing.OLD}


@pytest.mark.parametrize("seed", range(8))
def test_the_referee_counts_just_the_numbers_first_seen_in_this_turn(seed):
    rng, history, turn_of, void = Random(seed), ink_game(), {}, set()
    while not history.result:
        turn, is_drawing = history.referee.round, history.referee.game.phase == "drawing"
        if is_drawing and rng.random() < 0.5:
            turn_of[len(turn_of)] = turn
        shown = rng.sample(sorted(turn_of), rng.randint(0, min(6, len(turn_of))))
        shown = {*shown, *list(turn_of)[-1:]}  # a new sheet is seen as it arrives
        table = [sheet(1 + n % 6, rng.random(), rng.random(), number=n) for n in shown]
        history = sheets_seen(history, *rng.sample(table, len(table)))
        match rng.choice(("look", "look", "ok", "ok and undo", "restart")):
            case "ok":
                if call := history.referee.call:
                    void.add(history.referee.in_view[call.subject].number)
                history = ok(history)
            case "ok and undo":
                history = undo(sheets_seen(ok(history), *table))
            case "restart":
                history = GameHistory(GAMES).after_stored(map(encode_event, history.events))
        referee = history.referee
        expected = {n for n in shown if turn_of[n] == referee.round} - void
        assert {each.number for each in referee.in_play} == expected
        assert referee.call is None or referee.in_view[referee.call.subject].number in expected


class SheetTable:
    """The real loop and the real vision, with only the camera standing in."""

    def __init__(self, rng, start_app):
        self.rng, self.scene, self.camera = rng, Scene(), VirtualCamera()
        self._start_app, self._renderer = start_app, Renderer()
        self.camera.show(self._renderer.render(self.scene))
        self.umpi = start_app(self.camera)
        self.umpi.loop.app.keep_kit("ink-it", taught())
        self.umpi.loop.app.record(Chose({"game": "ink-it", "players": 4}))
        self.press(Button.OK)

    def lay(self, sheets):
        places = self.rng.sample(PLACES, len(sheets))
        turned = (place.shifted(0, 0, self.rng.uniform(0, 360)) for place in places)
        self.scene.sheets = [replace(s, pose=p) for s, p in zip(sheets, turned, strict=True)]
        self.look()

    def look(self):
        self.scene.light = replace(self.scene.light, brightness=self.rng.uniform(0.7, 0.9))
        self.camera.show(self._renderer.render(self.scene, self.rng.randrange(999)))
        self.umpi.wait(1.4)

    def press(self, *buttons):
        for button in buttons:
            self.umpi.press(button)
            self.umpi.wait(3.2 if self.umpi.shown.view.name == "countdown" else 1.2)

    def restart(self):
        self.umpi.close()
        self.umpi = self._start_app(self.camera)
        self.press(Button.OK)

    @property
    def counts(self):
        return sorted(each.count for each in self.umpi.shown.history.referee.in_play)


def spaced(rng, count):
    spots = [Pose(x, y, rng.uniform(0, 360)) for x in (-27, 0, 27) for y in (-17, 17)]
    stamps = rng.choices(("circle", "square", "triangle"), k=count)
    poses = rng.sample(spots, count)
    pressed = (drawings.pressed(rng, *each) for each in zip(stamps, poses, strict=True))
    return PaperSheet(SOLID, impressions=tuple(pressed))


@pytest.mark.parametrize("seed", range(2))
def test_old_sheets_stay_old_whatever_is_done_to_them_and_a_copy_is_new(seed, paths, start_app):
    save_settings(paths.settings, {"first_start_done": True, "keep_frames": False}, GAMES)
    rng = Random(seed)
    table, old = SheetTable(rng, start_app), [spaced(rng, 5) for _ in range(3)]
    table.lay(old)
    assert table.counts == [5, 5, 5]
    table.press(Button.OK, Button.OK, Button.OK)
    for happening in rng.sample(("lift", "shuffle", "hide", "restart", "undo"), 5):
        match happening:
            case "lift":
                table.lay([])
                table.lay(old)
            case "shuffle":
                table.lay(old)
            case "hide":
                table.scene.props = [Prop("card", rng.choice(table.scene.sheets).pose)]
                table.look()
                table.scene.props = []
                table.look()
            case "restart":
                table.restart()
            case "undo":
                table.press(Button.UNDO, Button.OK)
        shown = table.umpi.shown
        assert (shown.view.title, shown.call, table.counts) == ("Turn 2/5", None, []), happening
    original = table.scene.sheets[0]
    table.scene.sheets[0] = replace(drawings.copied(rng, original, 0.5), pose=original.pose)
    table.look()
    assert (table.umpi.shown.call.kind, table.counts) == ("over-limit", [5])
