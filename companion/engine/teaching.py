"""What a game needs to be shown of its box, once, before it can be read well: its kit."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from companion.engine.observer import Reading
from companion.engine.preparation import TableSeen
from companion.engine.view import View
from companion.engine.words import Words
from vision.types import Picture

KitT = TypeVar("KitT")


@dataclass(frozen=True)
class Teaching(Generic[KitT]):
    """Only the game knows what a kit holds. The rest of Umpi keeps it and hands it back."""

    file_name: str  # in Umpi's folder
    load: Callable[[Path], KitT]  # raises DamagedKitError, NewerDataError or OSError
    to_json: Callable[[KitT], str]
    from_json: Callable[[str], KitT]  # raises ValueError

    learn: Callable[[Picture], Reading[TableSeen]]
    instruction: Callable[[Words], View]  # its title is the line of the options
    learnt: Callable[[Words], View]
    # The cause and the advice for a trouble of `learn`, or None for one that any picture can have.
    explain: Callable[[str, Words], tuple[str, str] | None]

    # The game's things also show whether the camera is aimed well.
    survey: Callable[[Picture, KitT | None], Reading[TableSeen]]
    things_label: Callable[[int, Words], str]
