"""Aiming, teaching the stamps, settings, and photos that stand in for the camera."""

import asyncio
import io
from functools import partial
from typing import Literal

from aiohttp import web
from msgspec import Struct

from companion.app.state import AppState
from companion.engine.observer import AnyReading, Task
from companion.engine.preparation import Teach
from companion.engine.words import words_for
from companion.storage.settings import SettingError
from companion.storage.storage import Stored
from companion.ui import cutouts
from companion.ui.controls.preparation import Step, TeachStep, run_steps
from companion.ui.oled.typesetting import can_set
from companion.ui.screens.troubles import explain
from companion.web.aiming import AdvisedAimStep
from companion.web.bridge import LoopBridge
from companion.web.messages import read_message
from companion.web.refusal import RefusalError
from companion.web.state import GUEST_SETTINGS, PHONE_SETTINGS, may_show_table, takes_photo
from vision.sheets.results import SheetsReading
from vision.table.photo import PhotoError, load_photo
from vision.table.problems import Problem

MAX_PHOTO_BYTES = 4_000_000
MAX_PHOTO_MEGAPIXELS = 4.2  # the page shrinks a photo to 2000 pixels a side
_STEPS: dict[str, type[Step]] = {"aim": AdvisedAimStep, "teach": TeachStep}


class _StepMessage(Struct, frozen=True):
    step: Literal["aim", "teach"]
    interrupts: bool = False  # the phone's user has agreed to interrupt a game


class SetUp:
    def __init__(self, bridge: LoopBridge) -> None:
        self._bridge = bridge
        self._reading_a_photo = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/live.jpg", self._live),
            web.get("/api/advice", self._advice),
            web.post("/api/step", self._open_step),
            web.patch("/api/settings", self._change_settings),
            web.post("/api/photo", self._stand_in),
            web.post("/api/kit", self._teach),
        ]

    async def _live(self, request: web.Request) -> web.Response:
        # Asked together, so that no picture slips out as a round begins.
        history, preview = await self._bridge.ask(
            lambda app: (app.history, None if app.camera_trouble else app.preview)
        )
        if not may_show_table(history):
            raise RefusalError(409, "in-play", "The table is not shown during play.")
        if preview is None:
            raise RefusalError(404, "no-picture", "The camera gives no picture.")
        return web.Response(body=cutouts.jpeg(preview), content_type="image/jpeg")

    async def _advice(self, request: web.Request) -> web.Response:
        def advice(app: AppState) -> dict[str, str] | None:
            return next((p.advice for p in app.controllers if isinstance(p, AdvisedAimStep)), None)

        return web.json_response(await self._bridge.ask(advice))

    async def _open_step(self, request: web.Request) -> web.Response:
        message = await read_message(request, _StepMessage)
        self._bridge.refuse_if_locked()

        def open_alone(app: AppState) -> None:
            referee = app.history.referee
            if referee and referee.call:
                raise RefusalError(409, "call", "The players have a call to answer first.")
            if referee and not referee.result and not message.interrupts:
                raise RefusalError(409, "interrupts", "This would interrupt a game.")
            for earlier in [c for c in app.controllers if type(c) in _STEPS.values()]:
                app.close(earlier)
            run_steps(app, [_STEPS[message.step]])

        await self._bridge.ask(open_alone)
        return web.json_response({})

    async def _change_settings(self, request: web.Request) -> web.Response:
        values = await read_message(request, dict[str, object])
        if not values.keys() <= set(PHONE_SETTINGS):
            advice = f"The page can change only: {', '.join(PHONE_SETTINGS)}."
            raise RefusalError(403, "setting", advice)
        if not values.keys() <= set(GUEST_SETTINGS):
            self._bridge.refuse_if_locked()
        _refuse_names_that_cannot_be_shown(values.get("player_names"))
        try:
            await self._bridge.write(lambda app: app.change_settings(values), Stored.SETTINGS)
        except SettingError as error:
            raise RefusalError(400, "setting", str(error)) from None
        return web.json_response({})

    async def _stand_in(self, request: web.Request) -> web.Response:
        reading = await self._read_photo(request, None)
        sheets = reading.result.sheets if isinstance(reading.result, SheetsReading) else ()
        return web.json_response({"sheets": len(sheets)})

    async def _teach(self, request: web.Request) -> web.Response:
        self._bridge.refuse_if_locked()
        if kit := (await self._read_photo(request, Teach())).kit_on_offer:
            await self._bridge.write(lambda app: app.keep_kit(kit), Stored.KIT)
        return web.json_response({})

    async def _read_photo(self, request: web.Request, task: Task | None) -> AnyReading:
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
            raise RefusalError(409, "not-drawing", "A photo counts only while sheets are drawn.")
        if reading.trouble:
            say = words_for(self._bridge.now.shown.settings.language)
            raise RefusalError(422, "unread", ". ".join(explain(reading.trouble, say)) + ".")
        return reading


def _refuse_names_that_cannot_be_shown(names: object) -> None:
    """Whatever is no list of text is left for the settings' own check."""
    for name in names if isinstance(names, list) else ():
        if isinstance(name, str) and not can_set(" ".join(name.split())):
            raise RefusalError(400, "name", f"The OLED cannot show {name!r}.", name=name)
