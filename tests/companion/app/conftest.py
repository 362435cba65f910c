import pytest

from firmware.buttons import Button


@pytest.fixture
def table(start_app, observer):
    """In the first turn of Ink It."""
    table = start_app(observer.camera)
    table.press(Button.OK)
    table.wait(1)
    return table
