"""The options, which every menu leads to."""

from functools import partial

from companion.desk import Desk
from companion.panels.menu import Menu
from companion.panels.panel import Item
from companion.panels.preparation import AimStep, ScreenStep, Step, TeachStep, run_steps
from companion.screens.words import LANGUAGE_NAMES


def options_item(desk: Desk) -> Item:
    menu = Menu(desk, lambda: desk.say("Options"), partial(_items, desk))
    return Item(desk.say("Options"), partial(desk.open, menu))


def _items(desk: Desk) -> list[Item]:
    say = desk.say

    def step(label: str, kind: type[Step]) -> Item:
        return Item(label, partial(run_steps, desk, [kind]))

    letters = {
        "normal": say("Letters: normal"),
        "strict": say("Letters: strict"),
        "off": say("Letters: off"),
    }
    return [
        step(say("Teach the stamps"), TeachStep),
        step(say("Aim the camera"), AimStep),
        *(item for more in desk.more_options for item in more()),
        _cycling(desk, "letters", letters),
        _cycling(desk, "sound", {True: say("Sound: on"), False: say("Sound: off")}),
        _cycling(desk, "language", LANGUAGE_NAMES),
        step(say("Screen test"), ScreenStep),  # last, so that it can be reached blind
    ]


def _cycling(desk: Desk, key: str, labels: dict[str, str] | dict[bool, str]) -> Item:
    values, names = list(labels), list(labels.values())
    place = values.index(getattr(desk.settings, key))
    change = partial(desk.change_settings, {key: values[(place + 1) % len(values)]})
    return Item(names[place], change, keeps_menu_open=True)
