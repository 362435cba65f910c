import errno
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from companion.storage.settings import Settings
from firmware.display.base import HEIGHT, WIDTH, Brightness, DisplayError
from firmware.display.oled import Oled, OledDriver
from firmware.display.virtual import VirtualDisplay
from tests.fakes.i2c import fake_panel

FULL, DIM, OFF = Brightness


def speckles(seed=1):
    return Image.fromarray(np.random.default_rng(seed).random((HEIGHT, WIDTH)) < 0.5)


@pytest.fixture(params=OledDriver)
def driver(request):
    return request.param


@pytest.fixture
def panel(driver):
    with fake_panel(driver) as panel:
        yield panel


@pytest.fixture
def oled(driver, panel):
    return Oled(driver)


def test_frames_arrive_pixel_for_pixel(oled, panel):
    assert panel.open_handles == 0
    for seed in (1, 2):
        oled.show(speckles(seed), FULL)
        assert panel.shows(speckles(seed))


def test_dimming_sleeping_and_waking_send_no_pixels(oled, panel):
    oled.show(speckles(), FULL)
    sent, full_contrast = panel.pixel_bytes, panel.contrast
    oled.show(speckles(), DIM)
    assert panel.lit
    assert 0 < panel.contrast < full_contrast
    oled.show(speckles(), OFF)
    assert not panel.lit
    oled.show(speckles(), FULL)
    assert panel.shows(speckles())
    assert (panel.pixel_bytes, panel.contrast) == (sent, full_contrast)


@pytest.mark.parametrize("moment", ["set-up", "command", "frame"])
def test_after_a_fault_the_panel_is_set_up_and_drawn_again(oled, panel, moment):
    if moment != "set-up":
        oled.show(speckles(1), FULL)
    panel.fail_once(moment)
    with pytest.raises(DisplayError):
        oled.show(speckles(2), FULL)
    assert not panel.lit
    oled.show(speckles(2), FULL)
    assert panel.shows(speckles(2))


def test_an_unplugged_panel_is_noticed_on_a_still_screen_and_leaks_nothing(oled, panel):
    oled.show(speckles(), FULL)
    with mock.patch("atexit.register") as register:
        panel.unplug()
        for _ in range(20):
            with pytest.raises(DisplayError, match="0x3C"):
                oled.show(speckles(), FULL)
        panel.plug()
        oled.show(speckles(), FULL)
    assert panel.shows(speckles())
    assert (register.call_count, panel.open_handles) == (0, 1)


@pytest.mark.parametrize(
    ("number", "words"), [(errno.ENOENT, "not found: /dev/i2c-1"), (errno.EACCES, "permission")]
)
def test_a_bus_that_does_not_open_is_named(oled, panel, number, words):
    panel.bus_errno = number
    with pytest.raises(DisplayError, match=words):
        oled.show(speckles(), FULL)


def test_another_address_can_be_used():
    with fake_panel(address=0x3D) as panel:
        Oled(OledDriver.SSD1309, address=0x3D).show(speckles(), FULL)
    assert panel.shows(speckles())


@pytest.mark.parametrize(("wrong", "right"), [("ssd1306", "sh1106"), ("sh1106", "ssd1306")])
def test_the_wrong_driver_garbles_the_screen_until_the_right_one_is_used(wrong, right):
    with fake_panel(right) as panel:
        oled = Oled(OledDriver(wrong))
        oled.show(speckles(), FULL)
        assert not panel.shows(speckles())
        oled.use(OledDriver(right))
        oled.show(speckles(), FULL)
        assert panel.shows(speckles())


@pytest.mark.parametrize(("controller", "shift"), [("ssd1309", 0), ("ssd1306", 0), ("sh1106", 2)])
def test_the_default_driver_can_be_read_on_every_panel(controller, shift):
    picture = Image.effect_noise((WIDTH, HEIGHT), 80).convert("1")
    with fake_panel(controller) as panel:
        Oled(OledDriver(Settings().display)).show(picture, Brightness.FULL)
    assert panel.shows(picture.crop((shift, 0, WIDTH + shift, HEIGHT)))


@pytest.mark.parametrize("plugged", [True, False])
def test_closing_leaves_the_panel_dark_and_the_bus_free(oled, panel, plugged):
    oled.show(speckles(), FULL)
    panel.plugged = plugged
    oled.close()
    oled.close()
    assert (panel.lit, panel.open_handles) == (False, 0)


@pytest.mark.parametrize("display", [Oled(OledDriver.SSD1309), VirtualDisplay()])
@pytest.mark.parametrize("image", [Image.new("L", (WIDTH, HEIGHT)), Image.new("1", (64, 32))])
def test_a_frame_of_the_wrong_kind_is_refused(display, image):
    with fake_panel(), pytest.raises(ValueError, match="128x64"):
        display.show(image, FULL)
