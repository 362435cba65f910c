"""A game's album: its rounds, their pictures and their captions."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import msgspec
from aiohttp import web

from companion.engine.group import FIRST_GROUP
from companion.engine.history import GameHistory
from companion.storage.errors import NewerDataError
from companion.ui.access import PastGame, Right
from companion.web import guest_links, screen_link
from companion.web.bridge import LoopBridge
from companion.web.captions import Caption, load_captions, save_caption
from companion.web.guard import Door, needing
from companion.web.messages import read_message
from companion.web.recaps import lives_lost_by_round
from companion.web.refusal import RefusalError, not_saved
from companion.web.site import Site

T = TypeVar("T")

GAME = "/api/games/{id:[0-9a-f]{32}}"
_IN_HAND = (
    "/api/album",
    f"{screen_link.PATH}/album",
)  # of the latest game, even while it is played
_GUESTS_GAME = f"{guest_links.PATH}/recap"
_PICTURE = "/{round:[0-9]{1,4}}.jpg"


class Albums:
    def __init__(self, bridge: LoopBridge, site: Site, door: Door) -> None:
        self._door = door
        self._bridge = bridge
        self._recaps = site.recaps

    def routes(self) -> list[web.RouteDef]:
        looking = (
            web.get(game + rest, handler)
            for game in (GAME, _GUESTS_GAME, *_IN_HAND)
            for rest, handler in (("", self._story), (_PICTURE, self._picture))
        )
        captioning = (web.put(f"{game}/captions", self._caption) for game in (GAME, *_IN_HAND))
        return [*needing(Right.SEE_RECAP, *looking), *needing(Right.CAPTION, *captioning)]

    async def past_game(self, request: web.Request) -> str:
        """The id of the game that the address names. Refuses the game in play."""
        game_id = request.match_info.get("id") or self._door.viewer(request).name
        if Right.MANAGE not in self._door.rights(request):
            group = await self._bridge.read(lambda storage: storage.journal.group_of(game_id))
            if group is None:
                raise _no_game()
            self._door.require(request, Right.SEE_RECAP, PastGame(game_id, group))
        history = self._bridge.now.shown.history
        if game_id == history.id and _is_in_play(history):
            raise RefusalError(409, "in-play", "This game is still being played.")
        return game_id

    async def _history(self, request: web.Request) -> GameHistory:
        history = self._bridge.now.shown.history
        if _names_a_game(request):
            game_id = await self.past_game(request)
            events = await self._bridge.read(lambda storage: storage.journal.events(game_id))
            replay = partial(GameHistory(history.games, game_id).after_stored, events)
            try:
                history = await self._bridge.in_picture_thread(replay)
            except ValueError:
                raise RefusalError(422, "damaged-game", "This game's record is damaged.") from None
        else:
            in_hand = PastGame(history.id, history.state.group or FIRST_GROUP)
            self._door.require(request, Right.SEE_RECAP, in_hand)
        if history.state.referee is None:
            raise _no_game()
        return history

    async def _story(self, request: web.Request) -> web.Response:
        history = await self._history(request)
        shown, revealed = self._open_rounds(history)
        file = self._recaps.captions_path(history.id)
        captions = await self._on_captions(partial(load_captions, file))
        rounds = [
            {
                "lives_lost": lost,
                "has_picture": number <= shown and self._recaps.path(history.id, number).exists(),
            }
            for number, lost in enumerate(lives_lost_by_round(history), 1)
        ]
        result, game = history.result, history.game
        story = {
            "game": game.name,
            "title": game.title,
            "layout": game.recap.layout,
            "result": {"won": result.won, "score": result.score} if result else None,
            "rounds": rounds,
            "rounds_revealed": revealed,
            "captions": [each for each in captions if each.round <= revealed],
            "takes_captions": Right.CAPTION in self._door.rights(request),
        }
        return web.json_response(msgspec.to_builtins(story))

    async def _picture(self, request: web.Request) -> web.FileResponse:
        number = int(request.match_info["round"])
        if _names_a_game(request):
            return web.FileResponse(self._recaps.path(await self.past_game(request), number))
        history = await self._history(request)
        if number > self._open_rounds(history)[0]:
            raise RefusalError(409, "in-play", "This picture is not shown during play.")
        return web.FileResponse(self._recaps.path(history.id, number))

    async def _caption(self, request: web.Request) -> web.Response:
        caption, history = await read_message(request, Caption), await self._history(request)
        if caption.round > self._open_rounds(history)[1]:
            raise RefusalError(409, "not-revealed", "That round has not been revealed yet.")
        file = self._recaps.captions_path(history.id)
        await self._on_captions(partial(save_caption, file, caption))
        self._recaps.note_change()
        return web.json_response({})

    def _open_rounds(self, history: GameHistory) -> tuple[int, int]:
        """How many rounds' pictures may be shown, and how many rounds' words are no secret."""
        progress, in_hand = (
            history.game.progress(history.state.referee),
            self._bridge.now.shown.history,
        )
        if history.id == in_hand.id and _is_in_play(history):
            return progress.rounds_shown, progress.rounds_revealed
        return progress.rounds_done, progress.rounds_done

    async def _on_captions(self, job: Callable[[], T]) -> T:
        try:
            return await self._bridge.in_picture_thread(job)
        except NewerDataError as error:
            raise RefusalError(422, "newer-captions", str(error)) from None
        except OSError as error:
            raise not_saved(error) from None


def _names_a_game(request: web.Request) -> bool:
    return bool({"id", "token"} & request.match_info.keys())


def _is_in_play(history: GameHistory) -> bool:
    return history.referee is not None and history.result is None


def _no_game() -> RefusalError:
    return RefusalError(404, "no-game", "There is no such game.")
