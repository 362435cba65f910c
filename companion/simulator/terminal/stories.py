"""One game of each kind, as things that players do."""

from dataclasses import dataclass

from firmware.buttons import Button

OK, NO, UNDO, MENU = Button.OK, Button.NO, Button.UNDO, Button.MENU


@dataclass(frozen=True)
class StoryStep:
    """A photo appears on the table, or buttons are pressed, or both in that order."""

    caption: str
    photo: str = ""
    presses: tuple[Button, ...] = ()


_FAULTLESS_TURN = (OK, OK, OK)  # drawn, paired, no error
_INK_IT = (
    StoryStep("Four players sit down and press OK.", presses=(OK,)),
    StoryStep("Turn 1: the train takes six stamps.", "ink-turn-1"),
    StoryStep("OK upholds the call.", presses=(OK,)),
    StoryStep("The train is stamped again, as a car.", "ink-turn-1-redone"),
    StoryStep("The captain swaps two words: NO, NO.", presses=(OK, OK, NO, NO)),
    StoryStep("A third NO was a slip, and UNDO takes it back.", presses=(NO, UNDO, OK)),
    StoryStep("Turn 2: a cat, a tree and a fish.", "ink-turn-2"),
    StoryStep("No error.", presses=_FAULTLESS_TURN),
    StoryStep("Turn 3: the rocket takes four stamps.", "ink-turn-3"),
    StoryStep("The table lets it pass: NO overrules.", presses=(NO,)),
    StoryStep("No error.", presses=_FAULTLESS_TURN),
    StoryStep("Turn 4: two stamps each.", "ink-turn-4", _FAULTLESS_TURN),
    StoryStep("Turn 5: one stamp each.", "ink-turn-5", _FAULTLESS_TURN),
)
_SHAPE_IT = (
    StoryStep("The menu chooses Shape it.", presses=(OK, MENU, OK, MENU, OK)),
    StoryStep("Two players stay.", presses=(MENU, MENU, OK, UNDO, UNDO, OK, OK)),
    StoryStep("The table is cleared.", "shape-empty", (OK,)),
    StoryStep("Seven pieces are laid in a circle.", "shape-circle", (OK,)),
    StoryStep("OK confirms them.", presses=(OK,)),
    StoryStep("One player moves a piece.", "shape-move-1"),
    StoryStep("The other turns a piece over.", "shape-flipped"),
    StoryStep("It is turned back.", "shape-move-1"),
    StoryStep("A second piece moves.", "shape-move-2"),
    StoryStep("A third piece moves.", "shape-move-3"),
    StoryStep("OK pays with a token. All say the same word.", presses=(OK, OK, OK)),
    StoryStep("A piece moves in round 2.", "shape-move-4"),
    StoryStep("They say different words, and lose a life.", presses=(OK, NO)),
    StoryStep("Then they agree four times running.", presses=(OK, OK) * 4),
)
STORIES = {"ink-it": _INK_IT, "shape-it": _SHAPE_IT}
