"""Who may see and do what. Every route and every menu asks `may`."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Role(Enum):
    STRANGER = auto()  # a phone that is not paired
    RECAP_LINK = auto()
    PHONE = auto()
    BOX = auto()


@dataclass(frozen=True)
class Viewer:
    role: Role
    name: str = ""  # tells one phone from another. For a recap's link, it is the game's id


BOX = Viewer(Role.BOX)


class Right(StrEnum):
    ENTER = "enter"  # load the page's files, and pair
    SEE_RECAP = "see_recap"
    PLAY = "play"  # follow the game, send photos, and set the language and the names
    USE_SCREEN = "use_screen"  # see what the OLED shows, and press the buttons
    MANAGE = "manage"  # the options, the camera's picture, the report, and other groups' games


@dataclass(frozen=True)
class House:
    """What the rights depend on just now."""

    group: str  # at the table
    is_locked: bool
    unlocked_by: Viewer | None = None  # who gave the code, while their options are open


@dataclass(frozen=True)
class PastGame:
    id: str
    group: str


def may(viewer: Viewer, right: Right, house: House, game: PastGame | None = None) -> bool:
    """With no `game`, `SEE_RECAP` asks whether they may see any at all."""
    if right is Right.ENTER or viewer.role is Role.STRANGER:
        return right is Right.ENTER
    if viewer.role is Role.RECAP_LINK:
        return right is Right.SEE_RECAP and (game is None or game.id == viewer.name)
    is_owner = not house.is_locked or viewer == house.unlocked_by
    return {
        Right.SEE_RECAP: is_owner or game is None or game.group == house.group,
        Right.PLAY: True,
        Right.USE_SCREEN: house.unlocked_by in (None, viewer),
        Right.MANAGE: is_owner,
    }[right]
