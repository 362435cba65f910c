"""Umpi's own Wi-Fi, from the menu to the codes that a phone scans."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from companion.ui.oled import drawing as oled
from companion.ui.screens import pairing
from companion.web.menus import PhoneMenus
from companion.web.phones import Phones
from companion.web.site import Site
from companion.web.wifi import WifiKeeper
from firmware.buttons import Button
from firmware.hotspot import Hotspot, HotspotError
from tests.fakes.waiting import wait_until

HOTSPOT = Hotspot("Umpi7K", "W4ABCD2345")


class Radio:
    is_on, is_broken = None, False

    def switch(self, is_on):
        if self.is_broken:
            raise HotspotError("no radio")
        self.is_on = is_on


@pytest.fixture
def radio():
    return Radio()


@pytest.fixture
def keeper(radio, monkeypatch):
    monkeypatch.setattr("companion.web.wifi.RETRY_S", 0.01)
    with closing(WifiKeeper(HOTSPOT, radio.switch)) as keeper:
        yield keeper


@pytest.fixture
def switch_on(paths, start_app, keeper):
    def switch_on():
        phones = Phones(paths.phones)
        menus = PhoneMenus(Site(paths, phones), phones, lambda: "192.168.1.2", 8080, keeper)
        table = start_app(page_menus=menus)
        table.outputs.append(keeper.follow)
        return table

    return switch_on


def scanned(view):
    picture = np.pad(np.asarray(oled.draw(view).convert("L")), 8)
    large = cv2.resize(picture, None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST)
    return cv2.QRCodeDetector().detectAndDecode(large)[0]


def test_the_choice_is_made_at_the_box_and_remembered(switch_on, radio):
    table = switch_on()
    table.pick("Options", "Wi-Fi", "Umpi's own")
    assert scanned(table.shown.view) == "WIFI:T:WPA;S:Umpi7K;P:W4ABCD2345;;"
    table.press(Button.MENU)
    assert table.shown.view.lines == (HOTSPOT.name, HOTSPOT.password)
    wait_until(lambda: radio.is_on)
    table = switch_on()
    assert table.shown.settings.wifi == "own"
    table.pick("Options", "Wi-Fi", "The home network")
    wait_until(lambda: radio.is_on is False)


@pytest.mark.parametrize("lines", [("Show on a screen",), ("Options", "Pair a phone")])
def test_the_code_that_joins_comes_before_each_link(switch_on, lines):
    table = switch_on()
    table.pick(*lines)
    assert scanned(table.shown.view).startswith("http://192.168.1.2:8080/")
    table.press(Button.OK)
    table.loop.app.change_settings({"wifi": "own"})
    table.pick(*lines)
    assert table.shown.view.name in pairing.SECRET_VIEWS
    assert scanned(table.shown.view).startswith("WIFI:")
    table.press(Button.OK)
    assert scanned(table.shown.view).startswith("http://10.42.0.1:8080/")


def test_a_radio_that_fails_is_told_of_and_tried_again(switch_on, radio, keeper):
    table, radio.is_broken = switch_on(), True
    table.pick("Options", "Wi-Fi", "Umpi's own")
    table.press(Button.OK)
    wait_until(lambda: keeper.trouble)
    table.pick("Show on a screen")
    assert table.shown.view.headline == "Wi-Fi is off"
    radio.is_broken = False
    wait_until(lambda: radio.is_on and not keeper.trouble)


def test_an_owners_own_name_stays_text_and_a_long_one_is_typed(switch_on):
    say = switch_on().loop.app.say
    view = pairing.wifi_qr_view(pairing.wifi_qr_code("a;P:", "12345678"), say)
    assert scanned(view) == r"WIFI:T:WPA;S:a\;P\:;P:12345678;;"
    assert pairing.wifi_qr_code("The corner café", "a long password") is None
