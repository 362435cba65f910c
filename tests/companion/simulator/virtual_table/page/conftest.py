"""A running demo, and visitors to its page."""

from contextlib import ExitStack
from random import Random

import pytest

from companion.simulator.virtual_table.demo import virtual_demo
from tests.browser import chromium, visiting
from tests.served import ServedTable, running


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def table(paths, monkeypatch):
    monkeypatch.setattr("companion.ui.controls.dialogs.COUNTDOWN_S", 1)
    with virtual_demo(paths, 0, Random(1)) as (appliance, port), running(appliance):
        yield ServedTable(appliance.loop, port)


@pytest.fixture
def visit(browser, table):
    with ExitStack() as stack:
        yield lambda **how: stack.enter_context(visiting(browser, table.address, **how))
