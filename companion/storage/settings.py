"""The settings: one commented TOML file, checked where it enters."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomlkit

from companion.storage.errors import NewerDataError, UmpiError
from companion.storage.files import write_whole
from firmware.pins import Pins

if TYPE_CHECKING:  # the doctor reads the settings even where vision cannot be imported
    from companion.engine.game import Catalogue

VERSION = 3  # each only added keys, so an older file needs no change to be read
MAX_SETTINGS_BYTES = 64_000
_MOST_SEARCHED_BYTES = 4_000_000
_MOST_DOTS = 200  # a dotted key nests tables, and the parser's work grows with its square
_ZEROED = "\0" * 8  # as a card leaves a block that it lost. No editor or encoding writes this
MAX_NAMES = 16
MAX_NAME_LENGTH = 12
NO_LOCK = 0
LOCK_CODE_PRESSES = 5
# A mistyped line may still hold the owner's code, which no message or report may repeat.
MAY_HOLD_THE_CODE = re.compile(r"(?im)^(.*lock_code|[^#\n]*(lock|code)|\W*[1-4]{5}\b).*$")
_PINS = Pins()


class SettingError(UmpiError):
    """A wrong key or value. It is probably a typing error, so the file is left to be mended."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key  # empty where no one setting is at fault


class DamagedSettingsError(UmpiError):
    """The file holds no settings at all, or the card has zeroed some of it."""


@dataclass(frozen=True)
class Settings:
    """`settings.toml`, beside this file, explains each one."""

    language: str = "en"
    sound: bool = True
    refereeing: str = "everything"
    letters: str = "normal"
    player_names: tuple[str, ...] = ()
    first_start_done: bool = False
    lock_code: int = NO_LOCK
    camera: str = "pi"
    mains_hz: int = 50
    keep_frames: bool = True
    display: str = "ssd1309"
    display_bus: int = 1
    display_address: int = 0x3C
    pin_factory: str = "lgpio"
    pin_ok: int = _PINS.ok
    pin_no: int = _PINS.no
    pin_undo: int = _PINS.undo
    pin_menu: int = _PINS.menu
    pin_buzzer: int = _PINS.buzzer
    web: bool = True
    web_port: int = 8080
    wifi: str = "home"
    # In the file, each of the games' house rules is a key like any other.
    house_rules: Mapping[str, bool] = dataclasses.field(default_factory=dict)

    @classmethod
    def of(cls, games: "Catalogue") -> "Settings":
        """The defaults."""
        return cls(house_rules={key: False for game in games.values() for key in game.house_rules})

    def value_of(self, key: str) -> object:
        return self.house_rules[key] if key in self.house_rules else getattr(self, key)

    @property
    def pins(self) -> Pins:
        return Pins(self.pin_ok, self.pin_no, self.pin_undo, self.pin_menu, self.pin_buzzer)

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """A copy with `values`, which may come from anywhere. Raises SettingError."""
        checked: dict[str, Any] = {}
        for key, value in values.items():
            try:
                checked[key] = _checked(key, value, {**_DEFAULTS, **self.house_rules})
            except SettingError as error:
                raise SettingError(str(error), key) from None
        rules = {key: checked.pop(key, is_on) for key, is_on in self.house_rules.items()}
        settings = dataclasses.replace(self, **checked, house_rules=rules)
        _refuse_shared_pins(settings)
        return settings


_DEFAULTS = {key: value for key, value in vars(Settings()).items() if key != "house_rules"}
_PIN_KEYS = ("pin_ok", "pin_no", "pin_undo", "pin_menu", "pin_buzzer")
CHOICES: dict[str, Collection[object]] = {
    "language": ("en", "fr"),
    "refereeing": ("everything", "counts", "score"),
    "letters": ("normal", "strict", "off"),
    "mains_hz": (50, 60),
    "display": ("ssd1309", "sh1106", "ssd1306"),
    "display_bus": range(64),
    "display_address": range(0x03, 0x78),
    "pin_factory": ("lgpio", "rpigpio"),
    "wifi": ("home", "own"),
    "web_port": range(1024, 65536),
    **dict.fromkeys(_PIN_KEYS, range(4, 28)),  # 0 to 3 are the HAT's and the display's buses
}
_CAMERA = re.compile(r"pi|none|webcam(:[0-9]{1,2})?|[^\0]*/[^\0]*", re.IGNORECASE)
_KINDS = {bool: "true or false, without quotes", int: "a whole number", str: "text in quotes"}


def _checked(key: str, value: object, defaults: Mapping[str, object] = _DEFAULTS) -> object:
    if key not in defaults:
        close = difflib.get_close_matches(key.lower(), defaults, n=1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        raise SettingError(f"There is no setting {key!r}.{hint}")
    try:
        repr(value)
    except ValueError:  # Python refuses to print thousands of digits
        raise SettingError(f"'{key}' holds a number that is far too long.") from None
    if key == "player_names":
        return _checked_names(value)
    kind = type(defaults[key])
    if type(value) is not kind:
        given = "without quotes" if key == "lock_code" else f"not {value!r}"
        raise SettingError(f"'{key}' must be {_KINDS[kind]}, {given}.")
    if key == "lock_code" and not re.fullmatch(f"0|[1-4]{{{LOCK_CODE_PRESSES}}}", str(value)):
        raise SettingError(f"'lock_code' must be 0, or {LOCK_CODE_PRESSES} digits from 1 to 4.")
    allowed = CHOICES.get(key)
    if isinstance(value, str):
        value = value.strip().lower() if allowed else value.strip()
        if not value:
            raise SettingError(f"'{key}' cannot be empty.")
        if key == "camera" and not _CAMERA.fullmatch(value):
            raise SettingError(
                f"'camera' must be 'pi', 'webcam', 'webcam:1', 'none' or a path with a / in it,"
                f" not {value!r}."
            )
    if allowed is None or value in allowed:
        return value
    if isinstance(allowed, range):
        raise SettingError(f"'{key}' must be from {allowed[0]} to {allowed[-1]}, not {value!r}.")
    raise SettingError(f"'{key}' must be {' or '.join(map(repr, allowed))}, not {value!r}.")


def _checked_names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or len(value) > MAX_NAMES:
        raise SettingError(f"'player_names' must be a list of at most {MAX_NAMES} names.")
    names = tuple(" ".join(name.split()) if isinstance(name, str) else name for name in value)
    for name in names:
        if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise SettingError(
                f"'player_names': {name!r} is not a name of at most {MAX_NAME_LENGTH} characters."
            )
    return names


def _refuse_shared_pins(settings: Settings) -> None:
    owners: dict[int, str] = {}
    for key in _PIN_KEYS:
        pin = getattr(settings, key)
        if owners.setdefault(pin, key) != key:
            raise SettingError(f"'{key}' and '{owners[pin]}' are both pin {pin}.", key)


def load_settings(path: Path, games: "Catalogue") -> Settings:
    """The defaults if there is no file. Never changes the file."""
    try:
        if not (path.is_symlink() or path.exists()):
            return Settings.of(games)
        values = _parse(path, Settings.of(games))
    except OSError as error:  # the defaults would turn on a page that its owner has turned off
        raise SettingError(f"{path} cannot be read: {error.strerror}.") from None
    version = values.pop("version", VERSION)
    if type(version) is int and version > VERSION:
        raise NewerDataError(path)
    try:
        if type(version) is not int or version < 1:
            raise SettingError(f"'version' must be {VERSION}, without quotes.", "version")
        return Settings.of(games).changed(values)
    except SettingError as error:
        raise SettingError(f"{path}: {error}", error.key) from None


def salvage_settings(path: Path) -> Settings:
    """Each line that is right by itself: enough to find the devices and say what is wrong."""
    values: dict[str, Any] = {}
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        for line in file.read(MAX_SETTINGS_BYTES).split("\n"):
            if _dots_in(line) > _MOST_DOTS:
                continue
            with suppress(SettingError, ValueError, RecursionError):
                values |= {key: _checked(key, value) for key, value in tomllib.loads(line).items()}
    return Settings(**values)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise _unreadable(path, f"it is over {MAX_SETTINGS_BYTES:,} bytes")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise _unreadable(path, "it is not UTF-8 text. Save it as UTF-8") from None
    if not text.strip():
        raise DamagedSettingsError(f"{path} is empty.")
    if _ZEROED in text:
        raise DamagedSettingsError(f"{path} is damaged: some of it has turned to zeros.")
    if _dots_in(text) > _MOST_DOTS:
        raise _unreadable(path, "it is nested too deeply")
    return text


def _dots_in(text: str) -> int:
    """Comment lines and rows of dots do not count."""
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
    return sum(len(re.findall(r"\.[^.]", line)) for line in lines)


def _parse(path: Path, defaults: Settings) -> dict[str, object]:
    text = _text(path)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise _unreadable(path, "it is nested too deeply") from None
    except ValueError as error:
        line = _faulty_line(text, error)
        cause = str(error) if isinstance(error, tomllib.TOMLDecodeError) else "Far too many digits"
        if not MAY_HOLD_THE_CODE.search(line):
            cause += f", in {line.strip()[:40]!r}"  # quoted, so that a no-break space shows
        if typed := re.match(r"\s*([\w-]+)\s*[=:](.*)", line):
            advice = _advice(typed[1], typed[2], defaults)
            message = f"{path}: '{typed[1]}' cannot be read: {cause}. {advice}"
            raise SettingError(message, typed[1]) from None
        raise _unreadable(path, cause) from None


def _faulty_line(text: str, error: ValueError) -> str:
    lines = text.rstrip().split("\n")
    if not isinstance(error, tomllib.TOMLDecodeError):  # from `int`, which names no line
        return max(lines, key=lambda line: sum(map(str.isdigit, line)))
    place = re.search(r"at line (\d+)", str(error))
    return lines[min(int(place[1]), len(lines)) - 1] if place else lines[-1]


def _advice(key: str, typed: str, defaults: Settings) -> str:
    word = typed.partition("#")[0].strip()
    if word.lower() in ("true", "false") and not word.islower():
        return f"Use lower case: {key} = {word.lower()}"
    examples = {**_DEFAULTS, **defaults.house_rules, "version": VERSION}
    examples["player_names"] = ["Ana", "Tom"]
    key = key.lower() if key.lower() in examples else "language"
    if isinstance(examples[key], bool):  # the default may be just what its owner does not want
        return f"Write it once, as {key} = true or {key} = false"
    return f"Write it once, as in: {tomlkit.dumps({key: examples[key]}).strip()}"


def _unreadable(path: Path, cause: str) -> UmpiError:
    """A file that still names a setting is not set aside, since its owner wants that setting."""
    with path.open("rb") as file:
        content = file.read(_MOST_SEARCHED_BYTES).replace(b"\0", b"").lower()
    holds_settings = any(key.encode() in content for key in ("version", *_DEFAULTS))
    return (SettingError if holds_settings else DamagedSettingsError)(f"{path}: {cause}.")


def save_settings(path: Path, values: Mapping[str, object], games: "Catalogue") -> None:
    """Writes checked `values`, and keeps the file's comments and other lines as they are."""
    load_settings(path, games)  # somebody may be half-way through an edit
    if path.exists():
        text = _text(path)
    else:
        text = files("companion.storage").joinpath("settings.toml").read_text(encoding="utf-8")
        for game in games.values():
            rules = game.house_rules.items()
            text += "".join(f"# {game.title}: {note}\n{key} = false\n" for key, note in rules)
    document = tomlkit.parse(text)
    document["version"] = VERSION
    document.update({key: list(v) if isinstance(v, tuple) else v for key, v in values.items()})
    write_whole(path, tomlkit.dumps(document).encode())
