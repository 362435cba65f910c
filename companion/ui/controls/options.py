"""The options, which every menu leads to."""

from collections.abc import Callable
from functools import partial

from companion.engine.words import LANGUAGE_NAMES
from companion.ui.access import Right, may
from companion.ui.controls.controller import App, Item
from companion.ui.controls.lock import lock_item, unlock_item
from companion.ui.controls.menu import Menu
from companion.ui.controls.preparation import (
    AimStep,
    ButtonsStep,
    MakeStep,
    ScreenStep,
    run_steps,
    teach_step,
)


def options_item(app: App) -> Item:
    def open_for_the_presser() -> None:
        _open(app, _items if may(app.lock.presser, Right.MANAGE, app.house) else _guests_items)

    return Item(app.say("Options"), open_for_the_presser)


def _open(app: App, items: Callable[[App], list[Item]]) -> None:
    app.screens.open(Menu(app, lambda: app.say("Options"), partial(items, app)))


def _guests_items(app: App) -> list[Item]:
    return [
        _cycling(app, "language", LANGUAGE_NAMES),
        unlock_item(app, partial(_open, app, _items)),
    ]


def _items(app: App) -> list[Item]:
    say = app.say

    def step(label: str, kind: MakeStep) -> Item:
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
        *(
            step(game.teaching.instruction(say).title, teach_step(game))
            for game in app.history.games.values()
            if game.teaching
        ),
        step(say("Aim the camera"), AimStep),
        *app.page_menus.options(app),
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
