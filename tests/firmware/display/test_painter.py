import threading

import pytest
from PIL import Image

from firmware.display import painter as painter_module
from firmware.display.base import HEIGHT, WIDTH, Brightness
from firmware.display.oled import Oled, OledDriver
from firmware.display.painter import Painter
from firmware.display.virtual import VirtualDisplay
from tests.fakes.clock import FakeClock
from tests.fakes.i2c import fake_panel
from tests.fakes.waiting import wait_until


def dot(x):
    image = Image.new("1", (WIDTH, HEIGHT))
    image.putpixel((x, 0), 255)
    return image


@pytest.fixture
def painted_panel(monkeypatch):
    monkeypatch.setattr(painter_module, "REFRESH_S", 0.05)
    with fake_panel() as panel:
        painter = Painter(Oled(OledDriver.SSD1309))
        painter.start()
        yield painter, panel
        painter.stop()


@pytest.mark.parametrize("moment", ["set-up", "command", "frame"])
def test_a_fault_is_mended_without_a_new_frame(painted_panel, moment):
    painter, panel = painted_panel
    panel.fail_once(moment)
    painter.paint(dot(1), Brightness.FULL)
    wait_until(lambda: panel.shows(dot(1)) and painter.trouble is None)


def test_a_panel_unplugged_under_a_still_screen_is_reported_once_and_redrawn(painted_panel, caplog):
    painter, panel = painted_panel
    painter.paint(dot(1), Brightness.FULL)
    wait_until(lambda: panel.shows(dot(1)))
    panel.unplug()
    assert "0x3C" in wait_until(lambda: painter.trouble)
    panel.plug()
    wait_until(lambda: panel.shows(dot(1)) and painter.trouble is None)
    assert len(caplog.records) == 1


def test_a_frame_that_cannot_be_drawn_does_not_end_the_drawing(painted_panel):
    painter, panel = painted_panel
    painter.paint(Image.new("RGB", (1, 1)), Brightness.FULL)
    wait_until(lambda: painter.trouble)
    painter.paint(dot(2), Brightness.FULL)
    wait_until(lambda: panel.shows(dot(2)))


def test_a_slow_display_holds_nobody_up_and_gets_only_the_newest_frame():
    seen, bus_free, clock = [], threading.Event(), FakeClock()

    def slowly(image, _brightness):
        seen.append(image.getbbox()[0])
        bus_free.wait()

    display = VirtualDisplay(on_change=slowly)
    painter = Painter(display, clock)
    painter.start()
    painter.paint(dot(0), Brightness.FULL)
    wait_until(lambda: seen)
    began = clock.now
    clock.advance(60)
    for x in range(1, 10):
        painter.paint(dot(x), Brightness.FULL)
    assert painter.busy_since == began

    bus_free.set()
    painter.stop()
    assert seen == [0, 9]
    assert painter.busy_since is None
    assert display.brightness is Brightness.OFF


def test_retries_slow_down_to_a_limit():
    display, waits = VirtualDisplay(), []
    display.fail()
    painter = Painter(display)

    def wait(seconds):
        waits.append(seconds)
        if len(waits) == 9:
            painter._stopping = True

    painter._wake.wait = wait
    painter.paint(dot(0), Brightness.FULL)
    painter._run()
    assert waits[1:] == pytest.approx([0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 2, 2])
