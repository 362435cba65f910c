import itertools
import math
from random import Random

import pytest

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate.cutouts import random_cutouts
from companion.simulator.scenes.generate.moves import opening_circle
from companion.simulator.scenes.kit import STAMPS
from companion.simulator.scenes.piece_labels import covers
from companion.simulator.scenes.scene import Scene
from samples.albums import sheets_album
from samples.games import random_game
from samples.seeds import HELD_OUT, TUNING
from samples.sheet_labels import label_sheets
from samples.sheet_photos import sheet_set


@pytest.fixture(scope="module")
def sheet_sets():
    return [sheet_set(seed) for seed in TUNING[:6]]


@pytest.fixture(scope="module")
def games():
    return [random_game(seed) for seed in TUNING[:10]]


def steps(games):
    return [step for game in games for step in itertools.pairwise(game.photos)]


def by_id(photo):
    return {piece.id: piece for piece in photo.scene.pieces}


def test_no_seed_is_both_tuned_on_and_held_out():
    assert not set(TUNING) & set(HELD_OUT)


def test_a_seed_always_gives_the_same_photos():
    assert sheets_album(3, photos=1) == sheets_album(3, photos=1)


def test_fewer_photos_are_the_first_of_the_same_seed(sheet_sets, games):
    assert sheet_set(0, photos=2).photos == sheet_sets[0].photos[:2]
    assert random_game(0, photos=4).photos == games[0].photos[:4]


def test_each_seed_has_its_own_kit_and_pieces(sheet_sets, games):
    assert len({drawn.kit for drawn in sheet_sets}) == len(sheet_sets)
    assert len({by_id(game.photos[0])[0].cutout for game in games}) == len(games)


def test_the_teaching_sheet_bears_each_stamp_once_apart(sheet_sets):
    for drawn in sheet_sets:
        (label,) = label_sheets(drawn.teaching)
        assert sorted(mark["stamp"] for mark in label["impressions"]) == sorted(STAMPS)
        assert label["tags"] == ["apart"]


def test_sheets_are_in_full_view_and_overlap_only_where_tagged(sheet_sets):
    for photo in (photo for drawn in sheet_sets for photo in drawn.photos):
        assert len(photo.scene.sheets) <= 7
        assert all(photo.scene.camera.sees(sheet.corners) for sheet in photo.scene.sheets)
        if any("under-sheet" in label["tags"] for label in photo.truth["sheets"]):
            assert "sheets-overlap" in photo.truth["tags"]


def test_a_few_kits_cover_the_hard_cases_and_are_nearly_all_decidable(sheet_sets):
    labels = [s for drawn in sheet_sets for photo in drawn.photos for s in photo.truth["sheets"]]
    tags = [tag for label in labels for tag in label["tags"]]
    assert set(tags) >= {"overlap-same", "ghost", "off-edge", "fingerprint", "crease", "wet"}
    assert set(tags) >= {"wrong-ink", "smear", "pen", "glyph", "under-sheet"}
    assert tags.count("stacked") < 0.05 * len(labels)


def test_a_game_opens_with_seven_pieces_apart_on_one_side(games):
    for game in games:
        scene = game.photos[0].scene
        assert game.empty.pieces == []
        assert sorted(by_id(game.photos[0])) == list(range(7))
        assert len({piece.flipped for piece in scene.pieces}) == 1
        assert not any(covers(scene, piece) for piece in scene.pieces)


def test_a_camera_too_low_for_the_circle_is_an_error():
    scene = Scene(camera=CameraModel(height_mm=60))
    with pytest.raises(ValueError, match="Raise it"):
        opening_circle(Random(0), scene, random_cutouts(Random(0), scene.table, 1)[0])


def test_the_pieces_labelled_moved_are_those_that_were_more_than_nudged(games):
    for before, after in steps(games):
        was, moved = by_id(before), []
        for label, piece in zip(after.truth["pieces"], sorted(by_id(after).items()), strict=True):
            id_, now = piece
            size_mm = label["size"] / after.scene.camera.px_per_mm
            if (
                id_ not in was
                or now.flipped != was[id_].flipped
                or math.dist(now.pose.point, was[id_].pose.point) > size_mm / 20
                or abs(now.pose.angle - was[id_].pose.angle) > 2
            ):
                moved.append(id_)
        assert after.truth["moved"] == moved


def test_fouls_are_labelled_exactly_where_the_rules_are_broken(games):
    seen = set()
    for before, after in steps(games):
        was, now, moved = by_id(before), by_id(after), set(after.truth["moved"])
        stayed_on = (covers(before.scene, was[id_]).keys() - moved for id_ in moved & was.keys())
        broken = {
            "missing": bool(was.keys() - now.keys()),
            "flipped": any(was[id_].flipped != now[id_].flipped for id_ in was.keys() & now.keys()),
            "covered": any(stayed_on),
        }
        assert after.truth["fouls"] == [foul for foul in broken if broken[foul]]
        seen.update(after.truth["fouls"])
    assert seen == {"missing", "flipped", "covered"}


def test_pieces_stay_in_view_and_a_blocked_photo_hides_no_move(games):
    for _, photo in steps(games):
        assert all(photo.scene.camera.sees(piece.rings[0]) for piece in photo.scene.pieces)
        assert not (photo.truth["blocked"] and photo.truth["moved"])
