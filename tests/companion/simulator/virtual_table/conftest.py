"""The virtual table under the real loop and the real vision, on a virtual clock."""

from random import Random

import pytest

from companion.simulator.virtual_table.camera import TableCamera
from companion.simulator.virtual_table.dealer import Dealer
from companion.simulator.virtual_table.demo import learn_virtual_stamps
from companion.simulator.virtual_table.table import VirtualTable


@pytest.fixture(scope="session")
def kit():
    return learn_virtual_stamps()


@pytest.fixture
def table():
    return VirtualTable(Random(1))


@pytest.fixture
def camera(table):
    return TableCamera(table)


@pytest.fixture
def game(start_app, table, camera, kit):
    game = start_app(camera)
    game.outputs.append(Dealer(table).see)
    game.loop.app.keep_kit("ink-it", kit)
    game.loop.app.change_settings({"keep_frames": False})
    return game
