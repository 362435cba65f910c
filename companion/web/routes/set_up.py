"""Aiming, teaching a kit, settings, and photos that stand in for the camera."""

import asyncio
import io
from functools import partial
from typing import Literal

from aiohttp import web
from msgspec import Struct

from companion.app.state import AppState
from companion.engine.game import AnyGame, game_of, teachings
from companion.engine.observer import AnyReading, Task
from companion.engine.preparation import Teach
from companion.engine.words import words_for
from companion.storage.settings import SettingError
from companion.storage.storage import Stored
from companion.ui import cutouts
from companion.ui.access import Right
from companion.ui.controls.preparation import TeachStep, run_steps, teach_step
from companion.ui.oled.typesetting import can_set
from companion.ui.screens.troubles import explain
from companion.web.aiming import AdvisedAimStep
from companion.web.bridge import LoopBridge
from companion.web.guard import Door, needing
from companion.web.messages import read_message
from companion.web.refusal import RefusalError, malformed
from companion.web.state import GUEST_SETTINGS, may_show_table, phone_settings, takes_photo
from vision.table.photo import PhotoError, load_photo
from vision.table.problems import Problem

MAX_PHOTO_BYTES = 4_000_000
MAX_PHOTO_MEGAPIXELS = 4.2  # the page shrinks a photo to 2000 pixels a side


_Opened = AdvisedAimStep | TeachStep


class _StepMessage(Struct, frozen=True):
    step: Literal["aim", "teach"]
    game: str = ""  # to be taught
    interrupts: bool = False  # the phone's user has agreed to interrupt a game


class SetUp:
    def __init__(self, bridge: LoopBridge, door: Door) -> None:
        self._door = door
        self._bridge = bridge
        self._reading_a_photo = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            *needing(
                Right.MANAGE,
                web.get("/api/live.jpg", self._live),
                web.get("/api/advice", self._advice),
                web.post("/api/step", self._open_step),
                web.post("/api/kit", self._teach),
            ),
            *needing(
                Right.PLAY,
                web.patch("/api/settings", self._change_settings),
                web.post("/api/photo", self._stand_in),
            ),
        ]

    async def _live(self, request: web.Request) -> web.Response:
        # Asked together, so that no picture slips out as a round begins.
        history, preview = await self._bridge.ask(
            lambda app: (app.history, None if app.camera.trouble else app.camera.preview)
        )
        if not may_show_table(history):
            raise RefusalError(409, "in-play", "The table is not shown during play.")
        if preview is None:
            raise RefusalError(404, "no-picture", "The camera gives no picture.")
        return web.Response(body=cutouts.jpeg(preview), content_type="image/jpeg")

    async def _advice(self, request: web.Request) -> web.Response:
        def advice(app: AppState) -> dict[str, str] | None:
            return next(
                (p.advice for p in app.screens.controllers if isinstance(p, AdvisedAimStep)), None
            )

        return web.json_response(await self._bridge.ask(advice))

    async def _open_step(self, request: web.Request) -> web.Response:
        message = await read_message(request, _StepMessage)
        is_aiming = message.step == "aim"
        step = AdvisedAimStep if is_aiming else teach_step(self._taught_game(message.game))

        def open_alone(app: AppState) -> None:
            referee = app.history.referee
            if referee and referee.call:
                raise RefusalError(409, "call", "The players have a call to answer first.")
            if referee and not referee.result and not message.interrupts:
                raise RefusalError(409, "interrupts", "This would interrupt a game.")
            for earlier in [c for c in app.screens.controllers if isinstance(c, _Opened)]:
                app.screens.close(earlier)
            run_steps(app, [step])

        await self._bridge.ask(open_alone)
        return web.json_response({})

    async def _change_settings(self, request: web.Request) -> web.Response:
        values = await read_message(request, dict[str, object])
        if not values.keys() <= set(allowed := phone_settings(self._bridge.now.shown.settings)):
            advice = f"The page can change only: {', '.join(allowed)}."
            raise RefusalError(403, "setting", advice)
        if not values.keys() <= set(GUEST_SETTINGS):
            self._door.require(request, Right.MANAGE)
        _refuse_names_that_cannot_be_shown(values.get("player_names"))
        try:
            await self._bridge.write(lambda app: app.change_settings(values), Stored.SETTINGS)
        except SettingError as error:
            raise RefusalError(400, "setting", str(error)) from None
        return web.json_response({})

    async def _stand_in(self, request: web.Request) -> web.Response:
        reading = await self._read_photo(request, None)
        return web.json_response({"things": len(reading.outlines or ())})

    async def _teach(self, request: web.Request) -> web.Response:
        game = self._taught_game(request.query.get("game", ""))
        kit = (await self._read_photo(request, Teach(game.name), game)).kit
        await self._bridge.write(lambda app: app.keep_kit(game.name, kit), Stored.KIT)
        return web.json_response({})

    def _taught_game(self, name: str) -> AnyGame:
        games = self._bridge.now.shown.history.games
        if (name := game_of(Teach(name), games)) not in teachings(games):
            raise malformed("That game has nothing to teach.")
        return games[name]

    async def _read_photo(
        self, request: web.Request, task: Task | None, taught: AnyGame | None = None
    ) -> AnyReading:
        if (request.content_length or 0) > MAX_PHOTO_BYTES:
            raise RefusalError(413, "too-large", f"A photo may have {MAX_PHOTO_BYTES:,} bytes.")
        if self._reading_a_photo.locked():
            raise RefusalError(429, "busy", "Another photo is being read. Try again.")
        async with self._reading_a_photo:
            content = io.BytesIO(await request.clone(client_max_size=MAX_PHOTO_BYTES).read())
            try:
                photo = await self._bridge.in_picture_thread(
                    partial(load_photo, content, MAX_PHOTO_MEGAPIXELS)
                )
            except PhotoError as error:
                status = 413 if error.problem is Problem.TOO_LARGE else 400
                raise RefusalError(status, error.problem, error.advice) from None
            reading = None
            if task or takes_photo(self._bridge.now.shown):
                reading = await asyncio.wrap_future(
                    self._bridge.loop.read_upload(photo.picture, task)
                )
        if reading is None:
            raise RefusalError(409, "not-drawing", "A photo does not count just now.")
        if reading.trouble:
            say = words_for(self._bridge.now.shown.settings.language)
            own = taught and taught.teaching and taught.teaching.explain(reading.trouble, say)
            raise RefusalError(422, "unread", ". ".join(own or explain(reading.trouble, say)) + ".")
        return reading


def _refuse_names_that_cannot_be_shown(names: object) -> None:
    """Whatever is no list of text is left for the settings' own check."""
    for name in names if isinstance(names, list) else ():
        if isinstance(name, str) and not can_set(" ".join(name.split())):
            raise RefusalError(400, "name", f"The OLED cannot show {name!r}.", name=name)
