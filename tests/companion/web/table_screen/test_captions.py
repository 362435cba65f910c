import pytest

from companion.storage.errors import NewerDataError
from companion.web.captions import (
    LONGEST_WORD,
    MOST_IN_A_GAME,
    MOST_IN_A_ROUND,
    Caption,
    load_captions,
    save_caption,
)
from companion.web.refusal import RefusalError
from firmware.buttons import Button
from tests.served import Phone
from tests.table_screen import link_of

OK, NO, UNDO, MENU = Button


def test_a_word_is_added_after_its_reveal_and_goes_with_its_game(table, phone, paths, monkeypatch):
    monkeypatch.setattr("companion.ui.controls.dialogs.COUNTDOWN_S", 0.1)
    album, screen = f"{link_of(table)}/album", Phone(table.port)
    table.press(OK, OK)
    word = {"round": 1, "place": 2, "word": " =1+1\n<i> "}
    assert screen.ask("PUT", f"{album}/captions", word).refusal == (409, "not-revealed")
    table.press(OK)
    table.sees("reveal")
    assert screen.ask("PUT", f"{album}/captions", word).status == 200
    assert phone.ask("PUT", "/api/album/captions", {"round": 1, "place": 2, "by": "Zoé"}).json == {}
    for wrong in ({"word": "x" * (LONGEST_WORD + 1)}, {"place": MOST_IN_A_ROUND}, {"round": 0}):
        assert screen.ask("PUT", f"{album}/captions", word | wrong).refusal == (400, "malformed")
    table.press(UNDO)
    assert screen.get(album).json["captions"] == []

    game = f"/api/games/{phone.state['game']['id']}"
    table.pick("Back to start screen")
    captions = phone.get(game).json["captions"]
    assert captions == [{"round": 1, "place": 2, "word": "=1+1 <i>", "by": "Zoé"}]
    assert phone.ask("DELETE", game).status == 200
    assert list(paths.recaps.rglob("*.json")) == []


def test_a_game_holds_only_so_many_and_an_emptied_one_makes_room(tmp_path):
    file = tmp_path / "captions.json"
    for round_ in range(1, MOST_IN_A_GAME + 1):
        save_caption(file, Caption(round_, 0, "\U0001f600" * LONGEST_WORD))
    with pytest.raises(RefusalError):
        save_caption(file, Caption(1, 1, "boat"))
    save_caption(file, Caption(1, 0, ""))
    save_caption(file, Caption(1, 1, "boat"))
    assert len(load_captions(file)) == MOST_IN_A_GAME


def test_a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone(tmp_path):
    file = tmp_path / "captions.json"
    file.write_text('{"version": 1, "capt')
    assert load_captions(file) == []
    assert [each.name for each in tmp_path.iterdir()] == ["captions.json.damaged-1"]
    file.write_text('{"version": 2}')
    with pytest.raises(NewerDataError):
        save_caption(file, Caption(1, 0, "boat"))
    assert file.read_text() == '{"version": 2}'
