"""Every screen, with its longest values. `make pictures` saves them for the manual."""

import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import Mock

from PIL import Image, ImageOps

from companion.engine.events import Chose, Closed
from companion.engine.game import ViewContext
from companion.engine.observer import PARTLY_HIDDEN, Failure
from companion.engine.referee import Record
from companion.engine.view import View
from companion.engine.words import words_for
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.games.ink_it import screens as ink_it
from companion.games.ink_it import teaching_screens
from companion.games.ink_it.events import InkItSetup
from companion.games.shape_it import screens as shape_it
from companion.games.shape_it.events import SetUpAgain, ShapeItSetup
from companion.games.shape_it.rules import Mode
from companion.simulator.stepped import SteppedApp
from companion.storage.paths import Paths
from companion.storage.rescue import Rescued
from companion.storage.settings import save_settings
from companion.storage.storage import StorageFault, Stored
from companion.ui.oled import drawing as oled
from companion.ui.screens import common, faults, greeting, lock, pairing, preparation
from companion.ui.screens.troubles import NOT_SAVED, explain, failure_view
from companion.web.menus import PhoneMenus
from companion.web.phones import Phones
from companion.web.site import Site
from firmware.buttons import Button
from firmware.camera.base import CameraTrouble, preview_of
from firmware.camera.virtual import VirtualCamera
from tests.observations import ShapeTable, checked_ok, ink_game, no, ok, sheet, sheets_seen
from vision.sheets.learning import LearnFailure
from vision.sheets.results import Ink, SheetFoul, Stamp
from vision.table.problems import Problem

OK, NO, UNDO, MENU = Button
TROUBLES = [*CameraTrouble, *Problem, *Failure, NOT_SAVED, PARTLY_HIDDEN]
LONG_RECORD = Record(played=9999, won=9999, best_merit=-16)


def every_view(language):
    say = words_for(language)
    for part in (_shared, _greeting_and_lock, _ink_it, _shape_it, _lessons, _menus):
        yield from part(say)


def _shared(say):
    preview = preview_of(example("ink-turn-2"))
    yield common.resume_view("Shape it", 7, say)
    yield replace(common.countdown_view(3), spoken=common.lives_left(1, say))
    yield common.goodbye_view(say, is_saved=False)
    for view in (common.checking_view, common.goodbye_view, common.broken_view):
        yield view(say)
    yield from (preparation.language_view(say), preparation.empty_table_view(say))
    for name in ("teach", "stamps_learnt", "keep_stamps"):
        yield getattr(teaching_screens, f"{name}_view")(say)
    for failure in LearnFailure:
        yield failure_view(teaching_screens.explain(failure, say) or explain(failure, say), {})
    yield from (teaching_screens.replaced_ink_view(stamp, say) for stamp in Stamp)
    for may_teach in (True, False):
        yield from (teaching_screens.drifted_ink_view(ink, say, may_teach) for ink in Ink)
    yield from (faults.no_buttons_view(say), faults.cannot_power_off_view(say))
    for flag in (False, True):
        yield faults.refusal_view(flag, "journal.sqlite3" if flag else "display_address", say)
        yield from (faults.storage_fault_view(StorageFault(what, flag), say) for what in Stored)
    yield faults.storage_fault_view(StorageFault(Stored.SETTINGS, True, is_restored=True), say)
    for rescued in (Rescued(1000, None), Rescued(9, 0), Rescued(9, 1), Rescued(9, 120)):
        yield faults.storage_fault_view(StorageFault(Stored.JOURNAL, True, rescued), say)
    yield from (preparation.screen_view("ssd1309", t, say) for t in (None, *CameraTrouble))
    yield from (preparation.buttons_view(tuple(Button)[:n], say) for n in range(5))
    for seen in ("", *(GAMES["ink-it"].teaching.things_label(count, say) for count in (1, 12))):
        yield preparation.aim_view(preview, None, seen, say)
    yield from (preparation.blind_aim_view(trouble, say) for trouble in (None, *TROUBLES))
    for trouble in TROUBLES:
        yield preparation.aim_view(preview, trouble, "", say)
        yield common.start_view("Ink It!", (), explain(trouble, say)[0], say)
        yield failure_view(explain(trouble, say), {})
    address, code = "192.168.100.200:65535", "123456"
    yield from (pairing.qr_view(pairing.qr_code(address, code), code, n, say) for n in (0, 1, 9))
    yield pairing.pictures_view(pairing.qr_code(address, "RABCDEFGHIJKLM"), 15, say)
    yield pairing.address_view(address, code, say)
    yield pairing.screen_qr_view(pairing.qr_code(address, "12345678"), say)
    yield pairing.screen_address_view(address, "12345678", say)
    yield from (pairing.forget_view(phones, say) for phones in (1, 64))
    yield from (pairing.no_network_view(flag, say) for flag in (False, True))
    yield from (pairing.no_page_view(say), pairing.no_own_wifi_view(say))
    yield pairing.wifi_qr_view(pairing.wifi_qr_code("Umpi7K", "W4MMW4MMW4"), say)
    yield pairing.wifi_name_view("Umpi7K", "W4MMW4MMW4", say)


def _greeting_and_lock(say):
    yield greeting.played_before_view("Shape it", say)
    yield from (greeting.names_view(("W" * 12,) * count, say) for count in (1, 3, 16))
    for view in (
        lock.locked_view,
        lock.differ_view,
        lock.wrong_view,
        lock.wait_view,
        lock.in_use_view,
    ):
        yield view(say)


def _lessons(say):
    """Each lesson, for each size of table."""
    histories = [
        ok(ink_game(players, decoys, foul_costs_life=True), presses)
        for players, decoys in ((4, 1), (2, 2), (16, 0))
        for presses in range(4)
    ]
    for players, mode in ((4, "normal"), (7, "sudden-death")):
        histories += [ok(ShapeTable(players, mode).history, presses) for presses in range(3)]
    for history in histories:
        for lesson in history.game.lessons(history.referee, say):
            yield greeting.lesson_view(lesson, say)


def _ink_it(say):
    def show(history, **context):
        return ink_it.view(history.referee, ViewContext(say, history.referee.call, **context))

    for decoys in (0, 1, 2):
        summary = GAMES["ink-it"].summary(InkItSetup(16, decoys), say)
        yield common.start_view("Ink It!", (summary,), "", say)
        yield show(ok(ink_game(16, decoys)))
    seven = [sheet(5, 0.05 + n * 0.13, 0.1 + n % 2 * 0.3) for n in range(7)]
    for players in (2, 7, 9, 16):
        for turn in range(5):
            history = ok(ink_game(players, extra_life=True), 3 * turn)
            yield show(history)
        yield show(sheets_seen(ink_game(players), *seven, *seven), names=("W" * 12,) * 16)
        yield from (show(ink_game(players), names=(name,) * 16) for name in ("Zoé", "W" * 12))
    yield from (show(ink_game(16), trouble=trouble) for trouble in TROUBLES)
    for house_rule in (False, True):
        history = ink_game(16, foul_costs_life=house_rule)
        yield from (show(sheets_seen(history, *seven[:2], sheet(n, 0.6))) for n in (6, 40))
        yield show(sheets_seen(history, sheet(3, wrong_inks=1)))
        for foul in ("wrong-ink", "smear", "foreign-mark"):
            yield show(sheets_seen(history, sheet(2, fouls=[foul])))
        yield show(ok(sheets_seen(history, sheet(2, letter=True))))
        yield show(sheets_seen(history, sheet(6, least_count=5)))
        yield show(sheets_seen(history, sheet(40, least_count=5)))
        yield show(checked_ok(history, sheet(6, may_be_old=True)))
    void = ok(sheets_seen(ink_game(), *seven[:2], sheet(6, 0.6)))
    yield from (show(void), show(checked_ok(void, *void.referee.in_view)))
    for unchecked in ({"showing": "cut"}, {"showing": "covered"}, {"may_be_old": True}):
        for count in (1, 3):
            sheets = [sheet(2, 0.2 * n, 0.55, **unchecked) for n in range(count)]
            yield show(checked_ok(ink_game(16), *seven[:3], *sheets))
    yield show(checked_ok(ink_game(16), *seven[:3]))
    yield show(checked_ok(ink_game(16), *seven[:3], sheet(0, 0.7)))
    yield show(ok(sheets_seen(ink_game(16), *seven[:3], is_upload=True)))
    for old in (seven[:1], seven[:3]):
        yield show(checked_ok(ok(sheets_seen(ink_game(), *old), 3), *old))
    for count in (3, 4, 7):
        yield show(sheets_seen(ink_game(count + 1), *seven[:count]))
    for kind in ("over-limit", "maybe-over-limit", "letter", *SheetFoul):
        yield common.drop_call_view(partial(ink_it.call_name, kind), say)
    reveal = ok(ink_game(16), 2)
    yield from (show(no(reveal, errors)) for errors in (0, 1, 7))
    yield show(ok(no(reveal)))
    yield show(no(ok(ink_game(2), 2)))
    won = show(ok(ink_game(), 15), record=LONG_RECORD)
    yield from (common.with_pictures_offered(won, say), common.with_not_saved(won, say), won)
    yield show(no(ok(no(ok(no(reveal, 7), 3), 7), 3), 2), record=LONG_RECORD)


def _shape_it(say):
    def show(table, **context):
        return shape_it.view(table.referee, ViewContext(say, table.referee.call, **context))

    odd = replace(ShapeTable(confirm=False).referee, has_odd_outline=True)
    yield shape_it.view(odd, ViewContext(say))
    for mode in ("normal", "hard", "sudden-death"):
        summary = GAMES["shape-it"].summary(ShapeItSetup(7, Mode(mode), True, ""), say)
        yield common.start_view("Shape it", (summary,), "", say)
        table = ShapeTable(7, mode)
        for _ in range(3):
            yield show(table)
            table.ok()
            yield show(table)
            table.ok()
        table.ok(2 * 96 if mode == "sudden-death" else 4)
        if not table.referee.result:
            yield show(table)
            table.ok()
            table.no()
        yield show(table, record=replace(LONG_RECORD, best_merit=999))
    yield from (show(ShapeTable(pieces=count, confirm=False)) for count in (1, 7, 14))
    table = ShapeTable(confirm=False)
    for _ in range(2):
        table.undo()
        yield show(table)
    yield from (show(ShapeTable(), trouble=trouble) for trouble in TROUBLES)
    for foul in ("flipped", "covered", "missing", None):
        table = ShapeTable()
        table.move(3, foul=foul, flipped=foul == "flipped", letter=(2, 3), spot=[0.7, 0.5])
        yield show(table)
        yield common.drop_call_view(partial(shape_it.call_name, foul or "letter"), say)
        table.ok()
        yield show(table)
    warning = shape_it.action_warning(SetUpAgain(), say)
    yield common.warning_view(say("Learn pieces again"), warning, say)
    correction = shape_it.correction(ShapeTable(7).referee, say)
    yield View("menu", correction.title, items=tuple(correction.labels.values()))
    for players in (2, 7):
        table = ShapeTable(players)
        for move in range(12):
            table.move(move % 7)
        yield show(table)


def _menus(say):
    """Walks the real menus, so that a new line cannot be forgotten here."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Paths(Path(folder))
        save_settings(paths.settings, {"first_start_done": True, "language": say.language}, GAMES)
        camera = VirtualCamera()
        phones = Phones(paths.phones)
        phones.pair(phones.offer_code(), "")
        menus = PhoneMenus(Site(paths, phones), phones, lambda: "192.168.1.2", 0, Mock(trouble=""))
        with closing(SteppedApp(paths, camera, page_menus=menus)) as table:
            app = table.loop.app
            yield View("menu", items=(menus.pictures(Mock(say=say, history=app.history)).label,))
            table.pick(say("Options"), "Wi-Fi")
            yield table.shown.view
            table.press(NO)
            for game in GAMES:
                app.record(Chose({"game": game}))
                table.press(MENU)
                for place in range(len(table.shown.view.items)):
                    table.press(NO, MENU, *[MENU] * place)
                    yield from _whole_list(table)
                    table.press(OK)
                    yield from _whole_list(table)
                table.press(NO, OK, NO, MENU)
                yield from _whole_list(table)
                table.press(NO)
                table.pick(say("New game"))
                yield table.shown.view
                table.press(NO, MENU, UNDO, OK)
            for change in (
                {"letters": "strict", "sound": False, "refereeing": "counts"},
                {"letters": "off", "refereeing": "score"},
                {"refereeing": "everything"},
            ):
                app.change_settings(change)
                table.press(MENU, UNDO, OK)
                yield from _whole_list(table)
                table.press(NO)
            for game in GAMES:  # a check that fails
                app.record(Chose({"game": game}))
                table.press(OK, OK)
                table.now += 60
                table.loop.step()
                yield table.shown.view
                app.record(Closed())
            table.press(MENU, UNDO, OK, OK, OK)  # and one in teaching
            table.now += 60
            table.loop.step()
            yield table.shown.view
            table.press(NO)
            yield from _greeting(table)
            yield from _locking(table)


def _greeting(table):
    table.loop.app.change_settings({"extra_life": True, "foul_costs_life": True})
    table.press(NO)
    for _ in range(2):
        yield from _whole_list(table)
        table.press(OK)
    table.press(OK)
    yield from _whole_list(table)
    table.press(OK)
    yield table.shown.view  # the start screen, with both house rules


def _locking(table):
    say = table.loop.app.say
    table.pick(say("Options"), say("Lock the options"))
    for _ in range(2):
        table.press(OK, OK)
        yield table.shown.view
        table.press(OK, OK, OK)
    table.press(OK)
    table.pick(say("Options"))
    yield from _whole_list(table)
    table.press(MENU, OK)
    yield table.shown.view
    table.press(*[OK] * 5)
    yield from _whole_list(table)


def _whole_list(table):
    for _ in table.shown.view.items:
        yield table.shown.view
        table.press(MENU)


def contact_sheet(views, columns, zoom=2):
    tiles = [ImageOps.expand(oled.draw(view).convert("L"), 3) for view in views]
    width, height = tiles[0].width + 4, tiles[0].height + 4
    page = Image.new("RGB", (width * columns - 4, height * -(-len(tiles) // columns) - 4), "white")
    for place, tile in enumerate(tiles):
        lit = ImageOps.colorize(tile, "#05080f", "#bfe8ff")
        page.paste(lit, (place % columns * width, place // columns * height))
    return page.resize((page.width * zoom, page.height * zoom), Image.Resampling.NEAREST)


def _headline_views():
    say = words_for("en")
    fair = [sheet(3, 0.1, 0.35, picture=1), sheet(4, 0.7, 0.4, picture=2)]
    drawing = sheets_seen(ink_game(5), *fair, sheet(5, 0.4, 0.15))
    called = sheets_seen(drawing, *fair, sheet(6, 0.4, 0.15))
    table = ShapeTable(4)
    table.move(1, 2)
    yield from (
        ink_it.view(history.referee, ViewContext(say, history.referee.call))
        for history in (drawing, called)
    )
    yield shape_it.view(table.referee, ViewContext(say))


def _views_of_a_round():
    context, sheets = ViewContext(words_for("en")), (sheet(4, 0.1), sheet(5, 0.4), sheet(3, 0.7))
    drawing, moving, guessing = sheets_seen(ink_game(), *sheets), ShapeTable(4), ShapeTable(4)
    moving.move(1, 2)
    guessing.ok()
    turn, round_ = (
        (drawing, ok(drawing), no(ok(drawing, 2), 2)),
        (ShapeTable(confirm=False), moving, guessing),
    )
    return {
        "ink-it": [ink_it.view(each.referee, context) for each in turn],
        "shape-it": [shape_it.view(each.referee, context) for each in round_],
    }


def pictures():
    """The manual's pictures of the OLED, with their files' names."""
    yield "screens.png", contact_sheet(list(_headline_views()), 3)
    for name, views in _views_of_a_round().items():
        yield f"{name}.png", contact_sheet(views, 3)
    for language in ("en", "fr"):
        one_of_each = {view.name: view for view in reversed(list(every_view(language)))}
        yield f"screens-{language}.png", contact_sheet(list(one_of_each.values())[::-1], 5)


if __name__ == "__main__":
    for name, picture in pictures():
        picture.save(Path(sys.argv[1]) / name)
