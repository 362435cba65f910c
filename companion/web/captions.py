"""The words that the players put under a game's drawings or figures. They lie with its pictures."""

import logging
import unicodedata
from pathlib import Path
from typing import Annotated

import msgspec

from companion.storage.errors import NewerDataError
from companion.storage.files import set_aside, write_whole
from companion.web.refusal import RefusalError

log = logging.getLogger(__name__)

VERSION = 1
LONGEST_WORD, LONGEST_NAME = 30, 20
MOST_IN_A_ROUND, MOST_IN_A_GAME = 10, 100
_MAX_FILE_BYTES = 64_000


class Caption(msgspec.Struct, frozen=True):
    round: Annotated[int, msgspec.Meta(ge=1)]
    place: Annotated[int, msgspec.Meta(ge=0, lt=MOST_IN_A_ROUND)]  # in the picture, from the left
    # None leaves what is stored, so that two phones can each fill in a half.
    word: Annotated[str, msgspec.Meta(max_length=LONGEST_WORD)] | None = None
    by: Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)] | None = None


class _CaptionsVersion(msgspec.Struct):
    version: int


class _CaptionsFile(_CaptionsVersion):
    captions: list[Caption]


def load_captions(path: Path) -> list[Caption]:
    """Raises OSError or NewerDataError."""
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_FILE_BYTES)
        if msgspec.json.decode(content, type=_CaptionsVersion).version > VERSION:
            raise NewerDataError(path)
        return msgspec.json.decode(content, type=_CaptionsFile).captions
    except FileNotFoundError:
        return []
    except (ValueError, RecursionError, msgspec.DecodeError):
        log.warning("Some captions are damaged, and kept as %s", set_aside(path))
        return []


def save_caption(path: Path, change: Caption) -> None:
    """One with no words is taken out. Raises OSError, NewerDataError or RefusalError."""
    captions = {(each.round, each.place): each for each in load_captions(path)}
    old = captions.pop((change.round, change.place), change)
    word = _one_line(old.word if change.word is None else change.word)
    by = _one_line(old.by if change.by is None else change.by)
    kept = [
        *captions.values(),
        *([Caption(change.round, change.place, word, by)] if word or by else []),
    ]
    if len(kept) > MOST_IN_A_GAME:
        raise RefusalError(409, "many-captions", f"A game may have {MOST_IN_A_GAME} captions.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.encode(_CaptionsFile(VERSION, kept)))


def _one_line(text: str | None) -> str:
    plain = (" " if unicodedata.category(each) == "Cc" else each for each in text or "")
    return " ".join("".join(plain).split())
