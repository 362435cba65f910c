"""What the page asks of the virtual table: its pictures, its edits, and a new game."""

from collections.abc import Callable
from dataclasses import astuple, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from aiohttp import web

from companion.app.state import AppState
from companion.engine.events import Chose, Closed, Taught
from companion.games.catalogue import GAMES
from companion.games.ink_it.referee import InkItReferee
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.kit import STAMPS
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.virtual_table import box, spots
from companion.simulator.virtual_table.autoplay import DemoPlayers, ScriptRunner
from companion.simulator.virtual_table.camera import TableCamera
from companion.simulator.virtual_table.contents import BUMP, HAND, EditError
from companion.simulator.virtual_table.description import describe_table
from companion.simulator.virtual_table.messages import (
    MAX_DRAG_MM,
    BringBack,
    ChoosePieces,
    ChoosePlayers,
    CopySheet,
    Edit,
    FlipSwitch,
    LetOthersStamp,
    LiftSheets,
    MovePiece,
    MoveSheet,
    NewGame,
    PairWord,
    PutBackSheets,
    RenewSheet,
    StampSheet,
    UndoEdit,
)
from companion.simulator.virtual_table.overlay import overlay
from companion.simulator.virtual_table.table import VirtualTable
from companion.ui import cutouts
from companion.ui.access import Right
from companion.ui.controls.next_game import NextGame
from companion.web.guard import needing
from companion.web.messages import read_message
from companion.web.page import Page, static_files
from companion.web.refusal import RefusalError, malformed
from companion.web.snapshots import Snapshot
from companion.web.state import Json

_BACKGROUND_WIDTH_MM = 800  # wider than any window shows


class TableRoutes:
    def __init__(self, page: Page, table: VirtualTable, camera: TableCamera) -> None:
        self.scripts = ScriptRunner(page.broadcaster.refresh)
        self._bridge = page.bridge
        self._table = table
        self._camera = camera

    def routes(self) -> list[web.RouteDef]:
        return needing(
            Right.PLAY,
            web.get("/table/static/{path:.+}", static_files(Path(__file__).with_name("static"))),
            web.get("/table/box", self._box),
            web.get("/table/wood.jpg", partial(self._picture, _wood)),
            web.get("/table/hand.png", partial(self._picture, lambda: HAND.sprite().png())),
            web.get("/table/sheets/{id:[0-9]{1,9}}.jpg", self._sheet),
            web.get("/table/pieces/{number:[0-9]{1,2}}-{side:front|back}.png", self._piece),
            web.post("/table/edit", self._edit),
            web.post("/table/players", self._choose_players),
            web.post("/table/game", self._new_game),
        )

    def describe(self, now: Snapshot) -> Json:
        return describe_table(self._table.contents, now.shown) | {
            "seen": overlay(now.shown, self._camera),
            "is_watching": self.scripts.is_running,
        }

    async def _box(self, request: web.Request) -> web.Response:
        return web.json_response(await self._bridge.in_picture_thread(_box))

    async def _picture(self, draw: Callable[[], bytes], request: web.Request) -> web.Response:
        kind = "image/png" if request.path.endswith(".png") else "image/jpeg"
        return web.Response(body=await self._bridge.in_picture_thread(draw), content_type=kind)

    async def _sheet(self, request: web.Request) -> web.Response:
        sheets = {sheet.id: sheet for sheet in self._table.contents.all_sheets}
        if (sheet := sheets.get(int(request.match_info["id"]))) is None:
            raise web.HTTPNotFound
        return await self._picture(lambda: cutouts.jpeg(sheet.sprite().picture), request)

    async def _piece(self, request: web.Request) -> web.Response:
        cutout = _at(box.cutouts(), request.match_info["number"])
        piece = LaidPiece(0, cutout, flipped=request.match_info["side"] == "back")
        return await self._picture(lambda: piece.sprite().png(), request)

    async def _edit(self, request: web.Request) -> web.Response:
        edit = await read_message(request, cast(type[Edit], Edit))
        if not isinstance(edit, FlipSwitch):  # a player who reaches in takes over from the script
            self.scripts.stop()
        try:
            self._apply(edit)
        except EditError as error:
            raise RefusalError(409, "edit", str(error), cause=error.cause) from None
        return web.json_response(self.describe(self._bridge.now))

    def _apply(self, edit: Edit) -> None:
        table, referee = self._table, self._bridge.now.shown.history.referee
        match edit:
            case StampSheet():
                table.stamp(edit.seat, edit.stamp, Pose(*edit.pose), edit.ink, edit.drag)
            case CopySheet():
                table.copy_sheet(edit.sheet, edit.seat)
            case MoveSheet():
                table.move_sheet(edit.sheet, Pose(*edit.pose))
            case LiftSheets():
                table.lift_sheets(edit.sheets)
            case PutBackSheets():
                table.put_back_sheets(edit.sheets)
            case UndoEdit():
                table.undo()
            case RenewSheet():
                table.renew_sheet(edit.seat)
            case LetOthersStamp() if isinstance(referee, InkItReferee):
                table.let_others_stamp(referee.game.limit, edit.seat)
            case PairWord():
                table.pair(edit.seat, edit.word)
            case ChoosePieces():
                table.lay_circle(edit.pieces)
            case MovePiece():
                progress = self._bridge.now.shown.history.progress
                seat = spots.seat_bearing(edit.seat, progress.players if progress else 1)
                table.move_piece(edit.piece, Pose(*edit.pose), edit.flipped, seat)
            case BringBack():
                table.bring_back(edit.piece)
            case FlipSwitch():
                table.switch(edit.switch, edit.on)

    async def _choose_players(self, request: web.Request) -> web.Response:
        players = (await read_message(request, ChoosePlayers)).players
        await self._bridge.write(lambda app: app.record(Chose({"players": players})))
        return web.json_response({})

    async def _new_game(self, request: web.Request) -> web.Response:
        message = await read_message(request, NewGame)
        if message.game is not None and message.game not in GAMES:
            raise malformed(f"'game' must be one of: {', '.join(GAMES)}.")
        self.scripts.stop()
        await self._bridge.write(partial(_begin, message))
        if message.game and message.watch:
            self._table.put(switches=frozenset())
            game_id = await self._bridge.ask(lambda app: app.history.id)
            self.scripts.start(
                DemoPlayers(self._bridge.loop, self._table, self._camera).play(game_id)
            )
        return web.json_response({})


def _begin(message: NewGame, app: AppState) -> None:
    """Does what the menus could do. A game that is watched is not the visitor's to win."""
    app.screens.controllers.clear()
    app.record(Closed())
    if message.game:
        app.record(Chose({"game": message.game, "players": message.players}))
        NextGame(app).start(is_on_record=not message.watch)
        app.record(*[Taught(True, {})] * message.teach)


def _at(contents: tuple[Any, ...], place: str) -> Any:
    if int(place) >= len(contents):
        raise web.HTTPNotFound
    return contents[int(place)]


@cache
def _wood() -> bytes:
    camera = replace(box.CAMERA, size=(1600, 1600)).covering(_BACKGROUND_WIDTH_MM)
    return cutouts.jpeg(box.WOOD.seen_by(camera))


@cache
def _box() -> Json:
    """Lengths are in millimetres."""
    return {
        "wood": _BACKGROUND_WIDTH_MM,
        "view": box.CAMERA.view_mm,
        "bump": astuple(BUMP),
        "hand": {"pose": astuple(HAND.pose), "size": HAND.sprite().size_mm},
        "paper": box.KIT.paper.size_mm,
        "max_drag": MAX_DRAG_MM,
        "stamps": {stamp: box.KIT.outline(stamp) for stamp in STAMPS},
        "pieces": [
            {
                "name": cutout.name,
                "size": LaidPiece(0, cutout).sprite().size_mm,
                "outline": cutout.outline,
            }
            for cutout in box.cutouts()
        ],
    }
