import pytest

from firmware.camera.virtual import VirtualCamera
from tests.served import real_table


@pytest.fixture
def table(home):
    """With no camera."""
    with real_table(home) as table:
        yield table


@pytest.fixture
def phone(table):
    return table.paired_phone()


@pytest.fixture
def watched_table(home):
    with real_table(home, VirtualCamera()) as table:
        yield table
