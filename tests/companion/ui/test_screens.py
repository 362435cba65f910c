from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import companion
from companion.engine.view import View
from companion.engine.words import Words, words_for
from companion.ui.oled.drawing import RenderedView, draw
from companion.ui.oled.typesetting import set_line
from firmware.buttons import Button
from tests.gallery import every_view

PACKAGE = Path(companion.__file__).parent


@pytest.fixture(scope="module")
def sentences():
    """Each sentence in the source, with its file."""
    found = extract_from_dir(PACKAGE, keywords={"say": None, "counted": (1, 2)})
    return {text if isinstance(text, str) else text[0]: file for file, _, text, *_ in found}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_screen_overflows(language):
    overflows = {(view.name, *RenderedView(view).overflows) for view in every_view(language)}
    assert [overflow for overflow in overflows if len(overflow) > 1] == []


def test_the_gallery_leaves_no_sentence_out(sentences, monkeypatch):
    said = set()
    for method, real in (("__call__", Words.__call__), ("counted", Words.counted)):

        def spy(self, text, *more, real=real, **values):
            said.add(text)
            return real(self, text, *more, **values)

        monkeypatch.setattr(Words, method, spy)
    list(every_view("en"))
    assert set(sentences) - said == set()


@pytest.mark.parametrize(
    "view",
    [
        View("", title="x" * 22),
        View("", headline="x" * 17),
        View("", lines=("many words " * 12,)),
        View("", numeral="1234567890" * 2, lines=("x",)),
        View("", items=("x" * 22,)),
        View("", hints={Button.OK: "x" * 10, Button.NO: "x" * 10}),
    ],
)
def test_an_overflow_is_noticed_and_still_drawn(view):
    assert RenderedView(view).overflows
    assert draw(view).getbbox()


def test_the_french_catalogue_is_whole_and_compiled(sentences):
    with (PACKAGE / "locale/fr/LC_MESSAGES/umpi.po").open("rb") as file:
        catalogue = read_po(file)
    compiled = words_for("fr")._catalogue
    for text in sentences:
        message = catalogue.get(text)
        assert message, f"run `make locale` for {text!r}"
        if message.pluralizable:
            assert message.string == tuple(compiled.ngettext(*message.id, n) for n in (1, 2))
        else:
            assert message.string == compiled.gettext(text)


def test_the_font_has_every_letter_that_is_shown():
    views = [view for language in ("en", "fr") for view in every_view(language)]
    text = [(v.title, v.headline, *v.lines, *v.items, *v.hints.values()) for v in views]
    missing = set_line("\U0001f600").tobytes()
    letters = set("".join(part for parts in text for part in parts))
    assert [letter for letter in letters if set_line(letter).tobytes() == missing] == []
