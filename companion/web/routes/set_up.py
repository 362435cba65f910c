"""Aiming, teaching the stamps, settings, and photos that stand in for the camera."""

import asyncio
import io
from functools import partial

from aiohttp import web

from companion.desk import Desk
from companion.eyes.preparation import TEACH
from companion.eyes.sight import Sight
from companion.panels.preparation import Step, TeachStep, run_steps
from companion.referee.match import Task
from companion.screens.troubles import explain
from companion.screens.words import words_for
from companion.settings import SettingError
from companion.web import cutouts
from companion.web.aiming import AdvisedAimStep
from companion.web.link import Link
from companion.web.messages import choice, read_object
from companion.web.refusal import RefusalError
from companion.web.state import PHONE_SETTINGS, may_show_table, takes_photo
from vision.table.photo import PhotoError, load_photo
from vision.table.problems import Problem

MAX_PHOTO_BYTES = 4_000_000
MAX_PHOTO_MEGAPIXELS = 4.2  # the page shrinks a photo to 2000 pixels a side
_STEPS: dict[str, type[Step]] = {"aim": AdvisedAimStep, "teach": TeachStep}


class SetUp:
    def __init__(self, link: Link) -> None:
        self._link = link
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
        play, preview = await self._link.ask(
            lambda desk: (desk.play, None if desk.camera_trouble else desk.preview)
        )
        if not may_show_table(play):
            raise RefusalError(409, "in-play", "The table is not shown during play.")
        if preview is None:
            raise RefusalError(404, "no-picture", "The camera gives no picture.")
        return web.Response(body=cutouts.jpeg(preview), content_type="image/jpeg")

    async def _advice(self, request: web.Request) -> web.Response:
        def advice(desk: Desk) -> dict[str, str] | None:
            return next((p.advice for p in desk.panels if isinstance(p, AdvisedAimStep)), None)

        return web.json_response(await self._link.ask(advice))

    async def _open_step(self, request: web.Request) -> web.Response:
        step = _STEPS[choice(await read_object(request), "step", tuple(_STEPS))]

        def open_alone(desk: Desk) -> None:
            for earlier in [panel for panel in desk.panels if type(panel) in _STEPS.values()]:
                desk.close(earlier)
            run_steps(desk, [step])

        await self._link.ask(open_alone)
        return web.json_response({})

    async def _change_settings(self, request: web.Request) -> web.Response:
        values = await read_object(request)
        if not values.keys() <= set(PHONE_SETTINGS):
            advice = f"The page can change only: {', '.join(PHONE_SETTINGS)}."
            raise RefusalError(403, "setting", advice)
        try:
            await self._link.write(lambda desk: desk.change_settings(values))
        except SettingError as error:
            raise RefusalError(400, "setting", str(error)) from None
        return web.json_response({})

    async def _stand_in(self, request: web.Request) -> web.Response:
        sight = await self._read_photo(request, None)
        return web.json_response({"sheets": len(sight.facts["sheets"]) if sight.facts else 0})

    async def _teach(self, request: web.Request) -> web.Response:
        if kit := (await self._read_photo(request, TEACH)).kit_on_offer:
            await self._link.write(lambda desk: desk.keep_kit(kit))
        return web.json_response({})

    async def _read_photo(self, request: web.Request, task: Task | None) -> Sight:
        if (request.content_length or 0) > MAX_PHOTO_BYTES:
            raise RefusalError(413, "too-large", f"A photo may have {MAX_PHOTO_BYTES:,} bytes.")
        if self._reading_a_photo.locked():
            raise RefusalError(429, "busy", "Another photo is being read. Try again.")
        async with self._reading_a_photo:
            content = io.BytesIO(await request.clone(client_max_size=MAX_PHOTO_BYTES).read())
            try:
                photo = await self._link.develop(partial(load_photo, content, MAX_PHOTO_MEGAPIXELS))
            except PhotoError as error:
                status = 413 if error.problem is Problem.TOO_LARGE else 400
                raise RefusalError(status, error.problem, error.advice) from None
            sight = None
            if task or takes_photo(self._link.now.shown.play):
                sight = await asyncio.wrap_future(self._link.loop.hand_in(photo.picture, task))
        if sight is None:
            raise RefusalError(409, "not-drawing", "A photo counts only while sheets are drawn.")
        if sight.trouble:
            say = words_for(self._link.now.shown.settings.language)
            raise RefusalError(422, "unread", ". ".join(explain(sight.trouble, say)) + ".")
        return sight
