"""What the page's pictures show, and what they leave out."""

import os
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.engine.frame import Frame
from companion.engine.observer import Reading
from companion.games.ink_it.events import TurnSet
from companion.games.ink_it.observations import SheetsSeen
from companion.games.ink_it.teaching import STAMPS
from companion.games.shape_it.observations import PiecesSeen
from companion.ui import cutouts
from companion.web.aiming import advise
from companion.web.evidence import draw_evidence, has_picture
from companion.web.recaps import RecapRecorder, Recaps, lives_lost_by_round
from tests.observations import ShapeTable, ink_game, no, ok, sheet, sheets_seen, undo
from vision.pieces.results import Layout, Piece
from vision.sheets.results import Sheet, SheetsReading
from vision.table.problems import Problem

RED, GREEN = (0, 0, 255), (0, 255, 0)


def square(left, top, side):
    return ((left, top), (left + side, top), (left + side, top + side), (left, top + side))


def paper(corners):
    return Sheet(corners, (), least_count=0, likely_count=0, sure=True)


def piece(number, outline):
    return Piece(number, *outline[0], outline[0], 40, 0, 1, False, (), outline)


def shown(history, reading=None):
    call = history.referee.call
    return SimpleNamespace(history=history, call=call, evidence=reading, camera_trouble=None)


def sheets_reading(turn, *seen):
    result = SheetsReading(tuple(paper(square(60 * n, 0, 50)) for n in range(len(seen))))
    picture = np.full((200, 300, 3), 200, np.uint8)
    return Reading(SheetsSeen(turn, False, 0.75, seen), None, result, Frame(picture))


def share_of(colour, picture):
    return np.mean(np.abs(picture - np.array(colour)).max(axis=2) < 60)


@pytest.mark.parametrize("first", range(4))
def test_a_sheet_is_straightened_the_same_way_from_any_first_corner(first):
    corners = [(60, 20), (260, 50), (245, 150), (45, 120)]
    table = cv2.fillPoly(np.zeros((200, 300, 3), np.uint8), [np.array(corners)], (140, 170, 190))
    cv2.circle(table, (80, 45), 8, RED, cv2.FILLED)
    upright, _ = cutouts.straighten(table, corners[first:] + corners[:first], 200)
    assert upright.shape == (100, 200, 3)
    assert tuple(upright[21, 23]) == RED
    assert upright[50, 100].min() >= 249


def test_a_call_shows_its_own_piece_and_neither_its_neighbour_nor_the_table():
    table = np.zeros((200, 200, 3), np.uint8)
    triangle, neighbour = ((10, 10), (110, 10), (10, 110)), square(70, 70, 40)
    for outline, colour in ((triangle, RED), (neighbour, GREEN)):
        cv2.fillPoly(table, [np.array(outline)], colour)
    game = ShapeTable()
    game.move(3, foul="flipped", flipped=True)
    layout = Layout((piece(2, neighbour), piece(3, triangle)))
    jpeg = draw_evidence(shown(game.history, Reading(PiecesSeen(""), None, layout, Frame(table))))
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert share_of(RED, picture) > 0.3
    assert share_of(GREEN, picture) + share_of((0, 0, 0), picture) < 0.005


def test_a_missing_piece_is_shown_as_it_was_learnt():
    game = ShapeTable()
    game.take_away(2)
    assert has_picture(shown(game.history))
    assert draw_evidence(shown(game.history)).startswith(b"\xff\xd8")


def test_a_sheet_that_may_be_a_letter_is_never_pictured_whatever_the_call():
    for is_letter in (False, True):
        seen = sheet(6, letter=is_letter)
        history = sheets_seen(ink_game(), seen)
        assert has_picture(shown(history, sheets_reading(1, seen))) is not is_letter


def test_a_call_is_never_explained_by_a_picture_of_something_else():
    history = sheets_seen(ink_game(), sheet(6))
    assert not has_picture(shown(history, None))  # as after a restart
    assert not has_picture(shown(history, sheets_reading(2, sheet(3, picture=1))))


def test_pieces_that_may_be_a_letter_are_never_pictured():
    game = ShapeTable()
    game.move(1, letter=(1, 2))
    for call in ("letter", "put-back"):
        assert game.call == call
        assert not has_picture(shown(game.history))
        game.ok()


@pytest.fixture
def album(tmp_path):
    recaps = Recaps(tmp_path)
    recorder = RecapRecorder(recaps, lambda job: job())

    def see(history, reading):
        """How many squares wide each kept picture is."""
        recorder.see(shown(history, reading))
        pictures = {int(path.stem): cv2.imread(str(path)) for path in tmp_path.rglob("*.jpg")}
        return {number: p.shape[1] // p.shape[0] for number, p in pictures.items()}

    return see


def test_a_recap_holds_the_sheets_in_play_and_going_back_deletes_none(album):
    history = ok(sheets_seen(ink_game(), sheet(6)))  # upheld, and so void
    seen = (sheet(6), sheet(2, x=0.4), sheet(3, x=0.6), sheet(0, x=0.8))
    history, reading = sheets_seen(history, *seen), sheets_reading(1, *seen)
    assert album(history, reading) == {}
    assert album(ok(history), reading) == {1: 2}
    assert album(undo(ok(history)), reading) == {1: 2}
    assert album(ok(history), reading) == {1: 2}
    assert album(ok(history, 3), reading) == {1: 2}
    assert album(ok(history, 3).after(TurnSet(1)), reading) == {1: 2}
    assert album(ok(history, 4), reading) == {1: 2}  # the camera saw nothing of turn 2


def test_a_figure_that_is_read_during_the_count_is_kept(album):
    game = ShapeTable()
    layout, picture = Layout((piece(0, square(5, 5, 40)),)), np.zeros((99, 99, 3), np.uint8)
    stale = Reading(PiecesSeen("", counts_in_round=None), None, layout, Frame(picture))
    album(game.history, stale)
    game.ok()
    assert album(game.history, stale) == {}
    assert album(game.history, replace(stale)) == {1: 1}


def test_a_picture_that_cannot_be_cut_out_is_logged(album, caplog):
    game = ShapeTable()
    no_outline = Layout((replace(piece(0, square(5, 5, 40)), outline=()),))
    reading = Reading(
        PiecesSeen("", counts_in_round=1), None, no_outline, Frame(np.zeros((99, 99, 3), np.uint8))
    )
    album(game.history, reading)
    game.ok()
    assert album(game.history, reading) == {}
    [line] = caplog.records
    assert (line.levelname, line.exc_info[0]) == ("ERROR", ValueError)


def test_the_oldest_pictures_give_way_to_the_cap(tmp_path):
    picture = np.zeros((50, 50, 3), np.uint8)
    recaps = Recaps(tmp_path, max_bytes=2 * len(cutouts.jpeg(picture)))
    for age, game in enumerate("abc"):
        recaps.keep(game, 1, picture)
        os.utime(recaps.path(game, 1), (age, age))
    assert sorted(path.name for path in tmp_path.glob("v1/*")) == ["b", "c"]


def test_lives_lost_are_told_by_round():
    history = ok(no(ok(ink_game(players=5, decoys=2), 2), 2))
    history = undo(no(ok(history, 5), 2))
    assert lives_lost_by_round(history) == [2, 0, 1]


@pytest.mark.parametrize(
    ("trouble", "sides", "advice"),
    [
        (Problem.DARK, [], "dark unknown unknown"),
        (Problem.GLARE, [], "glare unknown unknown"),
        (Problem.HAND, [], "unknown unknown unknown"),
        (Problem.BLUR, [], "good blur unknown"),
        (Problem.TOO_FAR, [], "good good too-high"),
        (None, [], "good unknown unknown"),
        (None, [50], "good good good"),
        (None, [120], "good good too-low"),
    ],
)
def test_advice_on_light_focus_and_height(monkeypatch, trouble, sides, advice):
    result = SheetsReading(tuple(paper(square(0, 0, side)) for side in sides), trouble)
    monkeypatch.setattr("companion.games.ink_it.teaching.read_sheets", lambda *_: result)
    reading = STAMPS.survey(np.zeros((300, 400, 3), np.uint8), None)
    assert " ".join(advise(reading).values()) == advice
