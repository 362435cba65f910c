"""One game of each kind, as things that players do."""

from dataclasses import dataclass

from firmware.buttons import Button

OK, NO, UNDO, MENU = Button.OK, Button.NO, Button.UNDO, Button.MENU


@dataclass(frozen=True)
class Beat:
    """A photo appears on the table, or buttons are pressed, or both in that order."""

    caption: str
    photo: str = ""
    presses: tuple[Button, ...] = ()


_FAULTLESS_TURN = (OK, OK, OK)  # drawn, paired, no error
_INK_IT = (
    Beat("Four players sit down and press OK.", presses=(OK,)),
    Beat("Turn 1: the train takes six stamps.", "ink-turn-1"),
    Beat("OK upholds the call.", presses=(OK,)),
    Beat("The train is stamped again, as a car.", "ink-turn-1-redone"),
    Beat("The captain swaps two words: NO, NO.", presses=(OK, OK, NO, NO)),
    Beat("A third NO was a slip, and UNDO takes it back.", presses=(NO, UNDO, OK)),
    Beat("Turn 2: a cat, a tree and a fish.", "ink-turn-2"),
    Beat("No error.", presses=_FAULTLESS_TURN),
    Beat("Turn 3: the rocket takes four stamps.", "ink-turn-3"),
    Beat("The table lets it pass: NO overrules.", presses=(NO,)),
    Beat("No error.", presses=_FAULTLESS_TURN),
    Beat("Turn 4: two stamps each.", "ink-turn-4", _FAULTLESS_TURN),
    Beat("Turn 5: one stamp each.", "ink-turn-5", _FAULTLESS_TURN),
)
_SHAPE_IT = (
    Beat("The menu chooses Shape it.", presses=(OK, MENU, OK, MENU, OK)),
    Beat("Two players stay.", presses=(MENU, MENU, OK, UNDO, UNDO, OK, OK)),
    Beat("The table is cleared.", "shape-empty", (OK,)),
    Beat("Seven pieces are laid in a circle.", "shape-circle", (OK,)),
    Beat("OK confirms them.", presses=(OK,)),
    Beat("One player moves a piece.", "shape-move-1"),
    Beat("The other turns a piece over.", "shape-flipped"),
    Beat("It is turned back.", "shape-move-1"),
    Beat("A second piece moves.", "shape-move-2"),
    Beat("A third piece moves.", "shape-move-3"),
    Beat("OK pays with a token. All say the same word.", presses=(OK, OK, OK)),
    Beat("A piece moves in round 2.", "shape-move-4"),
    Beat("They say different words, and lose a life.", presses=(OK, NO)),
    Beat("Then they agree four times running.", presses=(OK, OK) * 4),
)
STORIES = {"ink-it": _INK_IT, "shape-it": _SHAPE_IT}
