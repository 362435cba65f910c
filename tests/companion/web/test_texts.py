import json
import re
from pathlib import Path

import pytest

import companion
from companion.games.catalogue import GAMES
from companion.simulator.virtual_table import box

PACKAGE = Path(companion.__file__).parent


def texts(language, package="*"):
    files = PACKAGE.glob(f"**/{package}/static/texts/{language}.json")
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}


def test_french_has_the_same_sentences_and_blanks_as_english():
    def blanks(language):
        return {
            key: (type(text), set(re.findall(r"\{\w+\}", str(text))))
            for key, text in texts(language).items()
        }

    assert blanks("fr") == blanks("en") != {}


@pytest.mark.parametrize(("package", "sources"), [("web", "web"), ("virtual_table", "*")])
def test_every_sentence_that_a_script_names_exists(package, sources):
    scripts = "".join(path.read_text("utf-8") for path in PACKAGE.glob(f"**/{package}/static/*.js"))
    named = set(re.findall(r'say\(\s*"([^"]+)"', scripts))
    assert named
    assert named - set(texts("en", sources)) == set()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_game_has_words_for_its_score(game):
    assert f"recap.score.{game.name}" in texts("en", "web")


def test_every_word_and_piece_has_a_name():
    keys = {f"word.{word}" for word in box.WORDS} | {f"piece.{c.name}" for c in box.cutouts()}
    assert keys <= set(texts("en"))
