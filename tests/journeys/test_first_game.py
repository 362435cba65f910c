"""People who have never seen either game sit down, and do only what the OLED tells them."""

from contextlib import closing

import pytest

from companion.engine.words import words_for
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.games.ink_it.kit_file import save_kit
from companion.simulator.stepped import SteppedApp
from companion.storage.settings import save_settings
from companion.ui.oled.drawing import RenderedView
from firmware.camera.virtual import VirtualCamera
from vision.sheets.learning import learn_kit

READING_S = 1.2


class Newcomers:
    """They know no button: they press the one whose hint says what they want."""

    def __init__(self, table, camera, language):
        self._table, self._camera, self._say = table, camera, words_for(language)
        self.has_camera = camera is not None

    def read(self, *sentences, **values):
        """Each is given in English, and must be on the screen in the table's language."""
        self._table.wait(READING_S)
        for _ in range(5):
            if self._table.shown.view.name in ("checking", "countdown"):
                self._table.wait(READING_S)
        view = self._table.shown.view
        assert RenderedView(view).overflows == []
        shown = (view.title, view.numeral, view.headline, *view.lines)
        for sentence in sentences:
            is_counted = isinstance(sentence, tuple)
            assert (
                self._say.counted(*sentence) if is_counted else self._say(sentence, **values)
            ) in shown

    def press(self, hint):
        [button] = [b for b, h in self._table.shown.view.hints.items() if h == self._say(hint)]
        self._table.press(button)

    def answer(self, sentence, hint, **values):
        self.read(sentence, **values)
        self.press(hint)

    def learn(self, *titles, **values):
        for title in titles:
            self.answer(title, "next", **values)

    def lay(self, photo):
        if self._camera:
            self._camera.show(example(photo))
            self._table.wait(2)

    def sit_down(self, title):
        self.answer("Ink It!", "new group")
        self.read("Hello! Which game?")
        for _ in range(self._table.shown.view.items.index(title)):
            self.press("other")
        self.press("pick")
        self.answer("How many are you?", "pick")
        self.answer("Played it before?", "teach us")
        self.answer("How hard?", "pick")


@pytest.fixture(params=[("en", True), ("fr", False)], ids=["english", "french with no camera"])
def newcomers(request, paths):
    language, has_camera = request.param
    camera = VirtualCamera(example("shape-empty")) if has_camera else None
    save_settings(paths.settings, {"language": language, "keep_frames": False}, GAMES)
    with closing(SteppedApp(paths, camera)) as table:
        yield Newcomers(table, camera, language)


@pytest.fixture
def taught_stamps(paths):
    save_kit(paths.kit, learn_kit(example("ink-stamps")))


def test_a_first_game_of_ink_it(taught_stamps, newcomers):
    newcomers.sit_down("Ink It!")
    newcomers.learn("You are one team", "Each stamp has an ink", "Ink pads at the side")
    newcomers.learn("Cards at the side too")
    newcomers.learn("A captain does not stamp, but guesses the drawings.")
    newcomers.learn("To each other player: one secret word card and one sheet.")
    newcomers.learn("Draw your word", "Not allowed", "Finished sheets")
    for turn, photo in enumerate(("turn-1-redone", "turn-2", "turn-3", "turn-4", "turn-5"), 1):
        if turn == 2:
            newcomers.learn("It gets harder", "Change captain")
        newcomers.read(str(6 - turn), ("stamp at most", "stamps at most", 6 - turn))
        newcomers.lay(f"ink-{photo}")
        if turn == 3 and newcomers.has_camera:
            newcomers.answer("Too many stamps", "ignore")
        newcomers.press("all drawn")
        if turn == 1:
            newcomers.learn("Hand in the words", "The captain guesses")
            newcomers.learn("Count the errors", "Next, the drumroll")
        newcomers.answer("Match the words", "drumroll")
        if turn == 1:
            for errors in "01":
                newcomers.answer(errors, "+1 error")
        newcomers.answer(("{n} life left", "{n} lives left", 2), "next")
        newcomers.lay("shape-empty")
    newcomers.read("You won!", ("{n} error", "{n} errors", 2))


def test_a_first_game_of_shape_it(newcomers):
    newcomers.sit_down("Shape it")
    newcomers.learn("You are one team")
    if newcomers.has_camera:
        newcomers.answer("Clear the table", "done")
    newcomers.learn("Pick any {n} pieces", n=7)
    if newcomers.has_camera:
        newcomers.lay("shape-circle")
        newcomers.answer("Lay the circle", "done")
        newcomers.answer("7 pieces", "go on")
    newcomers.learn("Deal 5 word cards", "One move, or none", "Any way you like", "Not allowed")
    newcomers.learn(
        "See a word?", "Stuck? Use a token", "When all are ready", "If your words agree"
    )
    newcomers.lay("shape-move-1")
    newcomers.read("1/4" if newcomers.has_camera else "4")
    for round_, deck in enumerate(["Deck 1, green", "Deck 2, pink", "Deck 3, orange"] * 2, 1):
        if round_ == 2:
            newcomers.learn("Each new round", "Extra move token", "Silence token")
        newcomers.answer(deck, "ready")
        newcomers.answer("Same word?", "no" if round_ == 3 else "yes")
    newcomers.read("You won!", ("{n} card won", "{n} cards won", 5))
