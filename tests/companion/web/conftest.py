import pytest

from firmware.camera.virtual import VirtualCamera
from tests.served import real_table


@pytest.fixture
def table(paths):
    """With no camera."""
    with real_table(paths) as table:
        yield table


@pytest.fixture
def phone(table):
    return table.paired_phone()


@pytest.fixture
def watched_table(paths):
    with real_table(paths, VirtualCamera()) as table:
        yield table
