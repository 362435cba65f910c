import numpy as np
import pytest

from tests.vision.glyphs.drawing import FOUR, arc, bar, disc, moved, outline, square, triangle
from vision.glyphs import network
from vision.glyphs.features import SECTORS, measure_silhouette, measure_strokes, turned
from vision.glyphs.shapes import FAR_GAP, describe, gaps_between


def described(figure):
    return [describe(outline(shape)) for shape in figure]


@pytest.mark.parametrize(
    ("shape", "kind"),
    [
        (bar(0, 60 + 60j), 0),
        (arc(0, 50, 0, 180), 0),
        (disc(0), 1),
        (square(0), 2),
        (triangle(0), 3),
    ],
)
def test_shapes_are_strokes_round_square_or_pointed(shape, kind):
    assert describe(outline(shape)).likeness[kind] > 0.9


@pytest.mark.parametrize(
    ("other", "gap"),
    [
        (bar(120, 220), 0.2),
        (bar(50 - 50j, 50 + 50j), 0),
        (disc(50, 3), 0),
        (bar(900, 1000), FAR_GAP),
    ],
)
def test_gaps_are_in_shape_lengths(other, gap):
    assert gaps_between(described([bar(0, 100), other]))[0, 1] == pytest.approx(gap, abs=0.03)


def test_turning_a_figure_only_shifts_its_cells():
    def seen(degrees, turn):
        shapes = described(moved(FOUR, degrees=degrees))
        board, summary = measure_strokes(shapes, gaps_between(shapes))
        return turned(board[None], summary[None], np.array([0]), np.array([turn]))

    upright, askew = seen(0, 0), 5 * 360 / SECTORS
    assert np.abs(seen(askew, 5) - upright).mean() < 0.15 * np.abs(seen(askew, 0) - upright).mean()


def test_the_models_are_small_and_fit_the_features():
    shapes = described(FOUR)
    for path, (board, summary) in {
        network.STROKES: measure_strokes(shapes, gaps_between(shapes)),
        network.SILHOUETTES: measure_silhouette([shape.contours for shape in shapes]),
    }.items():
        assert path.stat().st_size < 1_000_000
        odds = network.load(path).every_way_up(board[None], summary[None])
        assert odds.shape == (1, SECTORS, network.PICTURE + 1)


def test_a_saved_model_loads_the_same(tmp_path):
    network.load(network.STROKES).save(tmp_path / "copy.npz")
    copy, model = network.load(tmp_path / "copy.npz"), network.load(network.STROKES)
    for one, other in zip(copy.weights + copy.biases, model.weights + model.biases, strict=True):
        np.testing.assert_array_equal(one, other)


def test_a_model_from_a_newer_version_is_refused(tmp_path):
    np.savez(tmp_path / "newer.npz", version=network.FORMAT_VERSION + 1)
    with pytest.raises(ValueError, match="version 2"):
        network.load(tmp_path / "newer.npz")
