"""The real appliance on its threads, with its page on loopback, and a phone without a browser."""

import http.client
import json
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from unittest.mock import patch

from companion.app.appliance import Appliance
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.storage.storage import Storage
from companion.web.appliance import open_phone_page
from firmware.buttons import Button, Press
from firmware.display.virtual import VirtualDisplay
from tests.fakes.waiting import wait_until

LOOPBACK = "127.0.0.1"
PATIENCE_S = 60


@dataclass
class HttpAnswer:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json.get("error")


class Phone:
    def __init__(self, port):
        self.port = port
        self.headers = {}

    def ask(self, method, path, body=None, **headers):
        body = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        with closing(http.client.HTTPConnection(LOOPBACK, self.port, timeout=PATIENCE_S)) as line:
            line.request(method, path, body, self.headers | headers)
            response = line.getresponse()
            return HttpAnswer(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.ask("GET", path, **headers)

    def post(self, path, body, **headers):
        return self.ask("POST", path, body, **headers)

    def pair(self, code):
        answer = self.post("/api/pair", {"code": code})
        if answer.status == 200:
            self.headers["Cookie"] = answer.headers["Set-Cookie"].partition(";")[0]
        return answer

    @property
    def state(self):
        return self.get("/api/state").json


class ServedTable:
    """The console's side: its real buttons and what its OLED says."""

    def __init__(self, loop, port, camera=None):
        self.loop, self.port, self.camera = loop, port, camera
        self.address = f"http://{LOOPBACK}:{port}"

    @property
    def view(self):
        return _shown(self.loop).view

    def sees(self, name):
        wait_until(lambda: self.view.name == name, PATIENCE_S)

    def press(self, *buttons):
        for button in buttons:
            serial = _shown(self.loop).serial
            self.loop.press(Press(button))
            wait_until(lambda serial=serial: _shown(self.loop).serial != serial, PATIENCE_S)

    def pick(self, *labels):
        self.press(Button.MENU)
        for label in labels:
            self.press(*[Button.MENU] * self.view.items.index(label), Button.OK)

    def lay(self, name):
        self.camera.show(example(name))

    def show_code(self):
        self.pick("Options", "Pair a phone")
        return self.view.headline

    def paired_phone(self):
        phone = Phone(self.port)
        assert phone.pair(self.show_code()).status == 200
        self.press(Button.OK)
        return phone


def _shown(loop):
    """Asked of the loop, so that the page has been told of it too."""
    return loop.ask(lambda _: loop.shown).result(PATIENCE_S)


@contextmanager
def running(appliance):
    thread = threading.Thread(target=appliance.run)
    # On a busy machine a reading may be late; these tests are not about that.
    with (
        patch("companion.ui.controls.dialogs.CHECK_TIMEOUT_S", 2 * PATIENCE_S),
        patch("companion.app.camera_watcher._STALE_S", 2 * PATIENCE_S),
        patch("companion.app.press_guard.GUARD_S", 0),  # a test reads a screen in no time
    ):
        thread.start()
        try:
            wait_until(lambda: _shown(appliance.loop), PATIENCE_S)
            yield appliance.loop
        finally:
            appliance.stop()
            thread.join()


@contextmanager
def real_table(paths, camera=None, port=0, games=GAMES):
    with open_phone_page(paths, port, LOOPBACK) as page:
        parts = {"outputs": page.outputs, "page_menus": page.menus}
        appliance = Appliance(Storage(paths, games), camera, VirtualDisplay(), **parts)
        with page.serving(appliance.loop), running(appliance):
            yield ServedTable(appliance.loop, page.port, camera)
