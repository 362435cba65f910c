import dataclasses
import tomllib
from pathlib import Path

import pytest

from companion.games.catalogue import GAMES
from companion.storage.errors import NewerDataError
from companion.storage.settings import (
    CHOICES,
    DamagedSettingsError,
    SettingError,
    Settings,
    load_settings,
    salvage_settings,
    save_settings,
)
from firmware.display.oled import OledDriver
from firmware.gpio import PinFactory
from vision.glyphs.recogniser import Strictness


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_a_new_file_shows_every_setting_at_its_default(path):
    save_settings(path, {}, GAMES)
    names = {field.name for field in dataclasses.fields(Settings)}
    assert set(tomllib.loads(path.read_text())) == names - {"house_rules"} | {
        "version",
        "extra_life",
        "foul_costs_life",
    }
    assert load_settings(path, GAMES) == Settings.of(GAMES)


def test_the_choices_are_those_that_the_drivers_know():
    for key, kind in (
        ("display", OledDriver),
        ("pin_factory", PinFactory),
        ("letters", Strictness),
    ):
        assert set(CHOICES[key]) == set(kind)


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbflanguage = "fr"\r\nplayer_names = ["Zo\xc3\xa9"]\r\n',
        "  language='FR '  # chez nous\n\nplayer_names = [' Zoé ',]".encode(),
    ],
)
def test_a_file_as_people_save_it(path, content):
    path.write_bytes(content)
    assert load_settings(path, GAMES) == Settings.of(GAMES).changed(
        {"language": "fr", "player_names": ["Zoé"]}
    )


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('langauge = "fr"', "'langauge'.*Did you mean 'language'"),
        ('language = "de"', "'language' must be 'en' or 'fr'"),
        ("language = fr", "'language' cannot be read"),
        ("language = “fr”", "'language' cannot be read"),
        ('language\N{NO-BREAK SPACE}= "fr"', r"language\\xa0="),
        ("sound: true", "'sound' cannot be read"),
        ("sound = true\nsound = false", "'sound' cannot be read"),
        ('sound = "true"', "'sound' must be true or false"),
        ("web_port = true", "'web_port' must be a whole number"),
        ("pin_ok = 2", "'pin_ok' must be from 4 to 27"),
        ("pin_ok = 27", "'pin_no' and 'pin_ok'"),
        ('camera = "webcma"', "'camera' must be"),
        ('player_names = ["far too long a name"]', "'player_names'"),
        ('web = false\nlanguage "fr"', "line 2"),
        ("web = false\na comment that lost its hash", "line 2"),
        ("[screen]\nsize = 1", "'screen'"),
        ("web = False", "Use lower case: web = false"),
        ("web = no", "web = true or web = false"),
        pytest.param("version = 4\n" + "#" * 70_000, "over 64,000 bytes", id="large and newer"),
        pytest.param("web = false\nweb_port = " + "9" * 5000, "'web_port'.*digits", id="digits"),
        pytest.param("web_port = 0x" + "F" * 5000, "'web_port'.*too long", id="hex digits"),
        pytest.param("#" * 70_000 + "\nweb = false", "over 64,000 bytes", id="large"),
        pytest.param("web = false\na = " + "[" * 9000, "nested", id="deep"),
        ('version = "one"', "'version'"),
    ],
)
def test_a_wrong_line_is_named_and_the_file_is_left(path, line, named):
    path.write_text(line, encoding="utf-8")
    with pytest.raises(SettingError, match=named):
        load_settings(path, GAMES)
    with pytest.raises(SettingError):
        save_settings(path, {"sound": False}, GAMES)
    assert path.read_text(encoding="utf-8") == line


@pytest.mark.parametrize(
    "content", [b"", b"\0" * 900, b"\xff\xfel\0", b"#" * 70_000, b"a = " + b"[" * 9000]
)
def test_a_file_with_no_settings_in_it_is_damaged(path, content):
    path.write_bytes(content)
    with pytest.raises(DamagedSettingsError):
        load_settings(path, GAMES)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_and_not_taken_for_damage(path, encoding):
    path.write_text('web = false\nplayer_names = ["Zoé"]', encoding=encoding)
    with pytest.raises(SettingError, match="Save it as UTF-8"):
        load_settings(path, GAMES)


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("gone")])
def test_a_file_that_cannot_be_read_is_refused_and_not_taken_for_the_defaults(path, make):
    make(path)
    with pytest.raises(SettingError, match="cannot be read"):
        load_settings(path, GAMES)


def test_the_right_lines_of_a_wrong_file_are_salvaged(path):
    assert salvage_settings(path) == Settings()
    path.write_bytes(b"# \xe9\r\npin_ok = 27\r\nsound = 3\r\nweb: no\r\npin_no = 17\r\n")
    assert salvage_settings(path) == Settings(pin_ok=27, pin_no=17)


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "sound = {{ {} = 1 }}"])
def test_a_key_of_thousands_of_dots_is_refused_by_name(path, form):
    path.write_text("web = false\n" + form.format(".".join("a" * 30_000)))
    with pytest.raises(SettingError, match="nested too deeply"):
        load_settings(path, GAMES)
    assert salvage_settings(path) == Settings(web=False)


def test_a_newer_file_is_refused(path):
    path.write_text("version = 4\nsomething_new = 1")
    with pytest.raises(NewerDataError):
        load_settings(path, GAMES)


def test_saving_keeps_comments_and_keeps_names_as_text(path):
    path.write_text("# ours\nsound = true  # loud\n")
    names = ('a"] web = 0', "\\n#")
    save_settings(path, {"sound": False, "player_names": names}, GAMES)
    assert path.read_text().startswith("# ours\nsound = false  # loud\n")
    assert load_settings(path, GAMES) == Settings.of(GAMES).changed(
        {"sound": False, "player_names": names}
    )
