"""Who may see and do what. Every route and every menu asks `may`."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Role(Enum):
    STRANGER = auto()  # a phone that is not paired
    RECAP_LINK = auto()
    TABLE_SCREEN = auto()
    PHONE = auto()
    BOX = auto()


@dataclass(frozen=True)
class Viewer:
    role: Role
    name: str = ""  # a phone's token, a recap link's game, or a table screen's group


BOX = Viewer(Role.BOX)


class Right(StrEnum):
    ENTER = "enter"  # load the page's files, and pair
    SEE_RECAP = "see_recap"
    CAPTION = "caption"
    FOLLOW = "follow"  # be told how the game stands
    WATCH = "watch"  # see what the OLED shows, and a call's picture
    PLAY = "play"  # list games, send photos, and set the language and the names
    PRESS = "press"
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
    """With no `game`, a right to an album asks whether they have it for any game at all."""
    if right is Right.ENTER or viewer.role is Role.STRANGER:
        return right is Right.ENTER
    if viewer.role is Role.RECAP_LINK:
        return right is Right.SEE_RECAP and (game is None or game.id == viewer.name)
    is_phone_or_box = viewer.role is not Role.TABLE_SCREEN
    if not is_phone_or_box and viewer.name != house.group:
        return False
    is_owner = is_phone_or_box and (not house.is_locked or viewer == house.unlocked_by)
    has_album = is_owner or game is None or game.group == house.group
    sees_screen = house.unlocked_by in (None, viewer)
    return {
        Right.SEE_RECAP: has_album,
        Right.CAPTION: has_album,
        Right.FOLLOW: True,
        Right.WATCH: sees_screen,
        Right.PLAY: is_phone_or_box,
        Right.PRESS: is_phone_or_box and sees_screen,
        Right.MANAGE: is_owner,
    }[right]
