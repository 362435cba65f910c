"""First games with a television and a phone open, and what the television says."""

import re
import time
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from companion.engine.words import words_for
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.storage.settings import save_settings
from companion.ui.controls.dialogs import GRACE_S
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.browser import chromium, visiting
from tests.served import Phone, real_table
from tests.table_screen import TELEVISION, UPRIGHT, link_of, table_screen

pytestmark = pytest.mark.browser
OK, NO, UNDO, MENU = Button
COUNT_DOWN = ["3", "2", "1"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Evening:
    """The group presses on the phone, and `expected` gathers what the screen should have said."""

    def __init__(self, table, phone, screen, language):
        self.table, self.phone, self.screen, self.language = table, phone, screen, language
        self.expected = []

    def hears(self, *sentences):
        """Each is a pair: in English, and in French."""
        self.expected += [each[self.language == "fr"] for each in sentences]

    def press(self, name, then, *texts, **more):
        self.phone.press(name, then)
        self.screen.sees(then, *texts, **more)

    def learn(self, count):
        for _ in range(count):
            self.phone.sees("lesson")
            view = self.table.view
            self.screen.sees("lesson", view.title, *view.lines)
            assert self.screen.has_illustration()
            self.expected.append(view.spoken)
            assert view.title in view.spoken
            self.phone.press("ok")

    def count_down(self, then, pictures):
        self.press("ok", "countdown")
        self.screen.sees(then, pictures=pictures)
        self.phone.sees(then)
        self.expected += COUNT_DOWN

    def has_heard_it_all(self):
        heard = [line.replace("\N{NO-BREAK SPACE}", " ") for line in self.screen.heard]
        expected = [each.replace("\N{NO-BREAK SPACE}", " ") for each in self.expected]
        assert heard == [f"{self.language} {each}" for each in expected]


@contextmanager
def first_game(browser, paths, game, language, device, camera=None):
    save_settings(paths.settings, {"language": language}, GAMES)
    say = words_for(language)
    with ExitStack() as stack:
        table = stack.enter_context(real_table(paths, camera))
        table.pick(say("Options"), say("Pair a phone"))
        address = f"{table.address}/{''.join(table.view.headline.split())}"
        phone = stack.enter_context(visiting(browser, address, **UPRIGHT))
        phone.sees("pairing-code")
        table.press(OK, NO, *[MENU] * list(GAMES).index(game), OK, OK, NO, OK)
        link = link_of(table, say("Show on a screen"))
        screen = stack.enter_context(table_screen(browser, table.address + link, **device))
        screen.sees("lesson")
        screen.button("Activer le son" if language == "fr" else "Sound on").click()
        yield Evening(table, phone, screen, language)


@pytest.mark.parametrize(("language", "device"), [("en", TELEVISION), ("fr", UPRIGHT)])
def test_a_first_game_of_ink_it(browser, paths, language, device):
    camera, say = VirtualCamera(example("shape-empty")), words_for(language)
    with first_game(browser, paths, "ink-it", language, device, camera) as evening:
        table, phone, screen = evening.table, evening.phone, evening.screen
        evening.learn(9)
        screen.sees("drawing", "5", "♥♥♥♥")
        evening.hears(
            (
                "Turn 1: 5 stamps at most. Pick a captain.",
                "Tour 1 : 5 coups de tampon au plus. Quel capitaine ?",
            )
        )
        table.lay("ink-turn-1")
        screen.sees("call-over-limit", "6 > 5")
        assert screen.has_illustration()
        evening.hears(
            (
                "Too many stamps. I count 6, and the limit is 5.",
                "Trop de coups. J’en compte 6, et la limite est de 5.",
            )
        )
        evening.press("menu", "menu")
        evening.press("no", "call-over-limit")
        evening.press("no", "drawing")
        phone.press("ok")
        evening.learn(4)
        screen.sees("pairing", pictures=3)
        evening.hears(
            (
                "Captain, match the words to the drawings.",
                "Capitaine, associez les mots aux dessins.",
            )
        )
        evening.count_down("reveal", pictures=3)
        evening.hears(
            ("Hands up if your word is well placed!", "Levez la main si votre mot est bien placé !")
        )
        for hearts in ("♥♥♥♡", "♥♥♡♡"):
            phone.press("no")
            screen.sees("reveal", hearts)
        evening.hears(
            ("You have 3 lives left.", "Il vous reste 3 vies."),
            ("You have 2 lives left.", "Il vous reste 2 vies."),
        )
        evening.has_heard_it_all()

        phone.page.locator("summary").tap()
        word = phone.page.locator(".captions [name=word]").first
        word.fill("<b>train")
        table.press(OK)  # the state changes under a half-typed word
        screen.sees("keep-stamps")
        expect(word).to_have_value("<b>train")
        word.blur()
        time.sleep(GRACE_S)
        table.press(NO)
        table.sees("lesson")
        table.press(NO)
        table.pick(say("Go to another turn"))
        table.press(*[MENU] * 3, OK)
        table.loop.ask(lambda app: app.change_settings({"refereeing": "score"})).result()
        table.press(OK, OK)
        table.sees("reveal")
        table.press(OK)
        screen.sees("end", say("You won!"), "<b>train", pictures=3)
        assert say("You won!") in screen.heard[-1]
        screen.button("Album").click()
        expect(screen.page.locator(".captions [name=word]").first).to_have_value("<b>train")
        expect(screen.page.locator(".recap img")).to_be_visible()
        for page in (screen.page, phone.page):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


@pytest.mark.parametrize(("language", "device"), [("fr", TELEVISION), ("en", UPRIGHT)])
def test_a_first_game_of_shape_it_never_shows_its_figure(browser, paths, language, device):
    camera, say = VirtualCamera(example("shape-empty")), words_for(language)
    with first_game(browser, paths, "shape-it", language, device, camera) as evening:
        table, phone, screen = evening.table, evening.phone, evening.screen
        evening.learn(1)
        screen.sees("clear-table")
        evening.expected.append(f"{say('Clear the table')}.")
        phone.press("ok")
        evening.learn(1)
        screen.sees("lay-circle")
        evening.expected.append(f"{say('Lay the circle')}.")
        table.lay("shape-circle")
        evening.press("ok", "pieces-learnt")
        phone.press("ok")
        evening.learn(8)
        table.lay("shape-move-1")
        screen.sees("moving", "1/4", pictures=0)
        evening.hears(("Round 1. Deck 1, green.", "Manche 1. Pile 1, verte."))
        evening.count_down("guess", pictures=0)
        phone.press("ok")
        evening.learn(3)
        screen.sees("moving", pictures=0)
        evening.hears(("Round 2. Deck 2, pink.", "Manche 2. Pile 2, rose."))
        evening.count_down("guess", pictures=0)
        evening.press("no", "moving", "♥♥♡")
        evening.hears(
            (
                "You have 2 lives left. Round 3. Deck 3, orange.",
                "Il vous reste 2 vies. Manche 3. Pile 3, orange.",
            )
        )
        evening.has_heard_it_all()
        link = screen.page.url.removeprefix(table.address)
        assert Phone(table.port).get(f"{link}/album/1.jpg").refusal == (409, "in-play")

        for _ in range(2):
            table.press(OK)
            table.sees("guess")
            table.press(NO)
        screen.sees("end", say("Game over"), pictures=4)
        table.press(NO)  # the next group
        expect(screen.page.locator(".ended")).to_be_visible()
        expect(screen.page.locator("canvas")).to_have_count(0)


def test_with_no_voice_the_screen_says_so_once_and_outlasts_a_restart(browser, paths):
    with ExitStack() as stack:
        with real_table(paths) as table:
            address = table.address + link_of(table)
            screen = stack.enter_context(
                table_screen(browser, address, voice="delete window.speechSynthesis")
            )
            screen.button("Sound on").click()
            expect(screen.page.locator("#toast")).to_contain_text("no voice")
            expect(screen.button("Sound on")).to_be_hidden()
            table.press(OK)
            screen.sees("drawing")
        expect(screen.page.locator("#offline")).to_contain_text("cannot be reached")
        with real_table(paths, port=table.port):
            screen.sees("resume")
