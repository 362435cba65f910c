"""`umpi demo`, without a browser."""

import base64
import os
import re
import signal
import socket
import subprocess
import sys
from random import Random

import pytest

from companion.cli.main import main
from companion.examples import example
from companion.simulator.virtual_table.demo import camera_demo, virtual_demo
from companion.simulator.virtual_table.messages import MAX_SHEETS_AT_ONCE
from companion.storage.paths import Paths
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.served import LOOPBACK, PATIENCE_S, Phone, ServedTable, running


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_this_computer_leaves_nothing_behind_and_stops_cleanly(tmp_path, stop):
    command = [sys.executable, "-m", "companion", "demo", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as demo:
        try:
            page = Phone(int(re.search(r"http://127\.0\.0\.1:(\d+)/", demo.stdout.readline())[1]))
            assert page.post("/table/game", {"game": "ink-it", "players": 3}).status == 200
            for foreign in ({"Host": "evil.example"}, {"Origin": "http://evil.example"}):
                assert page.get("/api/state", **foreign).status == 403
        finally:
            demo.send_signal(stop)
        assert demo.communicate(timeout=PATIENCE_S)[1] == ""
    assert demo.returncode == 0
    assert [*tmp_path.iterdir(), *Paths.find().folder.iterdir()] == []


def test_a_taken_port_is_explained(capsys):
    with socket.create_server((LOOPBACK, 0)) as squatter:
        assert main(["demo", "--no-browser", "--port", str(squatter.getsockname()[1])]) == 2
    assert "is taken" in capsys.readouterr().err


def test_a_bad_edit_is_refused_and_changes_nothing(paths):
    with virtual_demo(paths, 0, Random(0)) as (appliance, port), running(appliance):
        page = Phone(port)
        assert page.post("/table/game", {"game": "chess", "players": 4}).status == 400
        page.post("/table/game", {"game": "ink-it", "players": 4})
        ServedTable(appliance.loop, port).sees("drawing")
        stamp = {"do": "stamp", "seat": 0, "stamp": "circle", "pose": [0, 0, 0], "drag": [0, 0]}
        for wrong in (
            {"do": "burn"},
            {"stamp": ["circle"]},
            {"ink": "pink"},
            {"seat": True},
            {"pose": [0, 0]},
            {"pose": [float("nan"), 0, 0]},
            {"drag": [1e9, 0]},
        ):
            assert page.post("/table/edit", stamp | wrong).refusal == (400, "malformed")
        assert page.post("/table/edit", stamp | {"seat": 3}).refusal == (409, "edit")
        assert page.get("/table/sheets/3.jpg").status == 404
        assert page.post("/table/edit", stamp).status == 200
        assert [sheet["impressions"] for sheet in page.state["table"]["sheets"]] == [1, 0, 0]

        before = page.state["table"]["sheets"]
        for wrong in (
            {"do": "move-sheet", "sheet": 0},
            {"do": "move-sheet", "sheet": 0, "pose": [401, 0, 0]},
            {"do": "lift", "sheets": []},
            {"do": "lift", "sheets": [0] * (MAX_SHEETS_AT_ONCE + 1)},
            {"do": "put-back", "sheets": ["0"]},
            {"do": "copy", "sheet": 0},
        ):
            assert page.post("/table/edit", wrong).refusal == (400, "malformed")
        for unfit in (
            {"do": "move-sheet", "sheet": 99, "pose": [0, 0, 0]},
            {"do": "lift", "sheets": [0, -1]},
            {"do": "put-back", "sheets": [0]},
            {"do": "copy", "sheet": 0, "seat": 0},
            {"do": "copy", "sheet": 1, "seat": 2},
        ):
            assert page.post("/table/edit", unfit).refusal == (409, "edit")
        assert page.state["table"]["sheets"] == before


def test_a_watched_game_is_outside_the_visitors_record(paths):
    with virtual_demo(paths, 0, Random(0)) as (appliance, port), running(appliance):
        groups = []
        for watch in (False, True, False):
            Phone(port).post("/table/game", {"game": "shape-it", "watch": watch})
            groups.append(appliance.loop.ask(lambda app: app.history.state.group).result())
        assert groups[0] == groups[2] != groups[1]


def test_with_a_real_camera_the_page_is_the_console_and_has_no_table(paths):
    camera = VirtualCamera(example("shape-empty"))
    with camera_demo(paths, 0, camera) as (appliance, port), running(appliance):
        table = ServedTable(appliance.loop, port)
        table.press(Button.OK)
        table.sees("drawing")
        camera.show(example("ink-turn-1"))
        table.sees("call-over-limit")
        state = Phone(port).state
        assert base64.b64decode(state["console"]["oled"]) == appliance.loop.shown.image.tobytes()
        assert "table" not in state
