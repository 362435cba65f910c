"""A game that the program has never heard of is played from the buttons to the page."""

import numpy as np

from companion.games.catalogue import GAMES
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.fakes.waiting import wait_until
from tests.served import PATIENCE_S, real_table
from tests.toy_game import LIGHTS_OUT

THREE_GAMES = {**GAMES, LIGHTS_OUT.name: LIGHTS_OUT}
LIT, DARK = (np.full((240, 320, 3), level, np.uint8) for level in (100, 10))


def test_a_third_game_is_taught_played_called_and_recapped(paths):
    with real_table(paths, VirtualCamera(LIT), games=THREE_GAMES) as table:
        phone = table.paired_phone()
        assert {"key": "long_night", "game": "Lights out", "label": "Long night"} in phone.state[
            "house_rules"
        ]
        assert phone.ask("PATCH", "/api/settings", {"long_night": True}).status == 200
        table.pick("Options", "Teach the lamp")
        table.press(Button.OK)
        table.sees("notice")
        table.press(Button.OK)
        table.pick("Game", "Lights out")
        table.press(Button.OK)
        table.sees("call-lit")  # an untaught Umpi would take this light for dark
        assert phone.state["call"]["kind"] == "lit"
        table.camera.show(DARK)
        table.sees("dark")
        table.press(*[Button.OK] * 3)
        game = phone.state["game"]
        assert (game["name"], game["result"]) == ("lights-out", {"won": True, "score": 3})
        recap = f"/api/games/{game['id']}"
        wait_until(lambda: phone.get(f"{recap}/1.jpg").status == 200, PATIENCE_S)
        assert phone.get(recap).json["title"] == "Lights out"

    with real_table(paths, games=THREE_GAMES) as table:
        phone.port = table.port
        assert phone.state["game"] == game
        assert [kit["is_taught"] for kit in phone.state["kits"]] == [False, True]
