"""The screens for what is wrong with the box itself: its files, its pins, its power switch."""

from companion.engine.view import View
from companion.engine.words import Words
from companion.storage.rescue import Rescued
from companion.storage.storage import StorageFault, Stored
from companion.ui.oled.typesetting import SMALL_WIDTH_PX
from companion.ui.screens.common import notice_view
from firmware.display.base import WIDTH


def storage_fault_view(fault: StorageFault, say: Words) -> View:
    name = {
        Stored.JOURNAL: say("Game journal"),
        Stored.KIT: say("Stamp kit"),
        Stored.SETTINGS: say("Settings"),
    }[fault.what]
    if fault.rescued:
        return notice_view(say("Damaged journal"), _losses(fault.rescued, say))
    if fault.is_restored:
        return notice_view(say("Damaged settings"), say("Last good ones used"))
    detail = say("Damaged, and set aside") if fault.was_damaged else say("Cannot be saved")
    return notice_view(name, detail)


def _losses(rescued: Rescued, say: Words) -> str:
    if rescued.lost is None:
        return say("Games left: {n}", n=rescued.kept)
    if rescued.lost:
        return say.counted("{n} game lost", "{n} games lost", rescued.lost)
    return say("No game lost")


def cannot_power_off_view(say: Words) -> View:
    return notice_view(say("Still on"), say("Run: umpi doctor"))


def no_buttons_view(say: Words) -> View:
    return View("notice", headline=say("No buttons"), lines=(say("Run: umpi doctor"),))


def refusal_view(is_newer_data: bool, culprit: str, say: Words) -> View:
    """`culprit` is the name of the setting or the file."""
    headline = say("Data from a newer Umpi") if is_newer_data else say("A setting is wrong")
    title = culprit[: WIDTH // SMALL_WIDTH_PX]
    return View("refusal", title, headline=headline, lines=(say("Run: umpi doctor"),))
