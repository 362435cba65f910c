"""The options, which every menu leads to."""

from collections.abc import Callable
from functools import partial

from companion.engine.words import LANGUAGE_NAMES
from companion.ui.controls.controller import App, Item
from companion.ui.controls.lock import is_locked, lock_item, unlock_item
from companion.ui.controls.menu import Menu
from companion.ui.controls.preparation import (
    AimStep,
    ButtonsStep,
    ScreenStep,
    Step,
    TeachStep,
    run_steps,
)


def options_item(app: App) -> Item:
    return Item(
        app.say("Options"), partial(_open, app, _guests_items if is_locked(app) else _items)
    )


def _open(app: App, items: Callable[[App], list[Item]]) -> None:
    app.open(Menu(app, lambda: app.say("Options"), partial(items, app)))


def _guests_items(app: App) -> list[Item]:
    return [
        _cycling(app, "language", LANGUAGE_NAMES),
        unlock_item(app, partial(_open, app, _items)),
    ]


def _items(app: App) -> list[Item]:
    say = app.say

    def step(label: str, kind: type[Step]) -> Item:
        return Item(label, partial(run_steps, app, [kind]))

    letters = {
        "normal": say("Letters: normal"),
        "strict": say("Letters: strict"),
        "off": say("Letters: off"),
    }
    levels = {
        "everything": say("Referee: everything"),
        "counts": say("Referee: counts only"),
        "score": say("Referee: score only"),
    }
    return [
        step(say("Teach the stamps"), TeachStep),
        step(say("Aim the camera"), AimStep),
        *(item for more in app.more_options for item in more()),
        _cycling(app, "refereeing", levels),
        _cycling(app, "letters", letters),
        _cycling(app, "sound", {True: say("Sound: on"), False: say("Sound: off")}),
        _cycling(app, "language", LANGUAGE_NAMES),
        lock_item(app),
        step(say("Button test"), ButtonsStep),
        step(say("Screen test"), ScreenStep),  # last, so that it can be reached blind
    ]


def _cycling(app: App, key: str, labels: dict[str, str] | dict[bool, str]) -> Item:
    values, names = list(labels), list(labels.values())
    place = values.index(getattr(app.settings, key))
    change = partial(app.change_settings, {key: values[(place + 1) % len(values)]})
    return Item(names[place], change, keeps_menu_open=True)
