"""Who gets in, and the limits."""

import asyncio
import socket
from contextlib import AsyncExitStack, ExitStack

import aiohttp
import pytest

from companion.web import broadcaster as broadcaster
from companion.web import guard, page, server
from companion.web.site import Site
from firmware.buttons import Button
from tests.fakes.waiting import wait_until
from tests.served import LOOPBACK, PATIENCE_S, Phone, real_table

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def listening(phone, count, then):
    """Opens `count` pages' WebSockets, and runs `then(sockets)`."""

    async def main():
        async with asyncio.timeout(PATIENCE_S), AsyncExitStack() as stack:
            session = await stack.enter_async_context(aiohttp.ClientSession(headers=phone.headers))
            address = f"ws://{LOOPBACK}:{phone.port}/api/events"
            opened = [session.ws_connect(address) for _ in range(count)]
            await then([await stack.enter_async_context(socket) for socket in opened])

    asyncio.run(main())


def test_an_unpaired_phone_gets_the_empty_page_and_nothing_else(paths, start_app, table):
    stranger = Phone(table.port)
    routes = page.Page(start_app().loop, Site(paths, None)).app.router.routes()
    private = {
        (route.method, route.resource.canonical.format(id="0" * 32, round=1))
        for route in routes
        if route.resource.canonical.startswith("/api/") and route.method != "HEAD"
    }
    assert len(private) > 10
    for cookie in ("", f"{guard.COOKIE}=", f"{guard.COOKIE}=guess"):
        for method, path in private:
            assert stranger.ask(method, path, Cookie=cookie).refusal == (401, "unpaired"), path
    assert stranger.get("/api/events", **UPGRADE).status == 401
    for path in ("/", "/123456", "/static/main.js"):
        answer = stranger.get(path)
        assert answer.status == 200
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert stranger.get("/static/../page.py").status == 404


def test_a_foreign_host_or_origin_is_refused_even_with_the_cookie(phone):
    own = f"{LOOPBACK}:{phone.port}"
    foreign = [
        *({"Host": host} for host in ("evil.example", "", "[", f"evil.example@{own}", "10.9.9.9")),
        *({"Host": f"{LOOPBACK}{mark}evil.example"} for mark in ".?#"),
        *({"Origin": o} for o in ("http://evil.example", "null", f"http://{LOOPBACK}:1", "")),
    ]
    press = {"button": "ok", "screen": phone.state["screen"]}
    for headers in foreign:
        answers = (
            phone.get("/", **headers),
            phone.get("/api/events", **UPGRADE, **headers),
            phone.post("/api/press", press, **headers),
        )
        assert all(answer.status in (400, 403) for answer in answers), headers
    assert phone.state["view"]["name"] == "start"
    name = socket.gethostname().partition(".")[0]
    for host in (own, "localhost:9000", f"{name.upper()}.local:8080"):
        assert phone.get("/api/state", Host=host, Origin=f"http://{host}").status == 200


def test_a_bad_message_is_refused_and_changes_nothing(phone):
    screen = phone.state["screen"]
    for body in (b"", b"\xff", b"[" * 7000, [], {"button": "ok"}, {"button": [], "screen": screen}):
        assert phone.post("/api/press", body).refusal == (400, "malformed")
    large = b" " * (guard.MAX_MESSAGE_BYTES + 1)
    assert phone.post("/api/press", large).refusal == (413, "too-large")
    assert phone.state["screen"] == screen


def test_a_wrong_route_or_method_is_refused_in_json(phone):
    assert phone.ask("DELETE", "/api/games/x").refusal == (404, "malformed")
    assert phone.get("/api/events").refusal == (400, "malformed")
    wrong_method = phone.get("/api/press")
    assert (wrong_method.refusal, wrong_method.headers["Allow"]) == ((405, "malformed"), "POST")


def test_broken_http_is_refused_without_a_traceback_in_the_log(table, caplog):
    assert Phone(table.port).get("/", Cookie="x" * 9000).status == 400
    assert [line for line in caplog.records if line.exc_info] == []


def test_guessing_over_the_network_is_rate_limited(table):
    statuses = [Phone(table.port).pair("000000").status for _ in range(7)]
    assert statuses == [403] * 5 + [429] * 2


def test_a_taken_port_does_not_stop_the_game(paths):
    with socket.create_server((LOOPBACK, 0)) as squatter:  # noqa: SIM117
        with real_table(paths, port=squatter.getsockname()[1]) as table:
            table.press(Button.OK)
            table.sees("drawing")
            assert table.port == 0


def test_surplus_connections_are_turned_away_and_silent_ones_dropped(monkeypatch, table):
    monkeypatch.setattr(server, "MAX_CONNECTIONS_EACH", 3)

    def connect():
        return socket.create_connection((LOOPBACK, table.port), PATIENCE_S)

    with ExitStack() as stack:
        *_, surplus = (stack.enter_context(connect()) for _ in range(4))
        assert surplus.recv(999).startswith(b"HTTP/1.1 503")
    monkeypatch.setattr(server, "MAX_CONNECTIONS_EACH", 9)
    monkeypatch.setattr(server, "IDLE_TIMEOUT_S", 0.1)
    with connect() as silent:
        assert silent.recv(999) == b""


def test_pages_are_limited_in_number_and_may_only_listen(phone):
    async def crowd(sockets):
        assert phone.get("/api/events", **UPGRADE).refusal == (503, "crowded")
        for message, talker in zip(("ok", "x" * 9999), sockets, strict=False):
            await talker.send_str(message)
            async for _ in talker:
                pass
        assert [talker.close_code for talker in sockets[:2]] == [1003, 1009]

    listening(phone, broadcaster.MAX_PAGES, crowd)


def test_forgetting_cuts_off_a_page_that_is_open(table, phone):
    table.pick("Options", "Forget the phones")

    async def forget(sockets):
        await sockets[0].receive_json()
        table.press(Button.OK)
        assert "start" not in [message.json()["view"]["name"] async for message in sockets[0]]

    listening(phone, 1, forget)


@pytest.fixture
def stalled(monkeypatch, phone):
    """A phone that stops reading, and a state so large that its line soon clogs."""
    describe = page.describe
    monkeypatch.setattr(
        page, "describe", lambda *asked: describe(*asked) | {"ballast": "x" * 500_000}
    )
    with socket.socket() as line:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        line.connect((LOOPBACK, phone.port))
        headers = {"Host": LOOPBACK, **UPGRADE, **phone.headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        line.sendall(f"GET /api/events HTTP/1.1\r\n{head}\r\n".encode())
        yield line


def test_one_stalled_phone_of_sixteen_holds_up_no_press_and_no_other(
    monkeypatch, table, phone, stalled
):
    monkeypatch.setattr(broadcaster, "SEND_TIMEOUT_S", 10 * PATIENCE_S)

    async def press_often(sockets):
        for _ in range(20):
            table.press(Button.MENU)
            for listener in sockets:
                screen = f"-{table.loop.shown.serial}"
                while not (await listener.receive_json())["screen"].endswith(screen):
                    pass

    listening(phone, 15, press_often)


def test_a_stalled_phone_loses_its_place(monkeypatch, table, phone, stalled):
    monkeypatch.setattr(broadcaster, "SEND_TIMEOUT_S", 0.05)
    monkeypatch.setattr(broadcaster, "MAX_PAGES", 1)
    stalled.settimeout(PATIENCE_S)
    assert stalled.recv(12) == b"HTTP/1.1 101"

    def has_room():
        table.press(Button.MENU)
        return phone.get("/api/events").status != 503

    wait_until(has_room, PATIENCE_S)
