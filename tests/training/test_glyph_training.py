"""These need the `train` extra."""

from unittest import mock

import numpy as np
import pytest

pytest.importorskip("torch")

from benchmarks.glyphs.samples import Sampler
from companion.simulator.scenes.figures.pictures import Split
from training.glyphs import strokes
from training.glyphs.fitting import Examples, fit
from vision.glyphs.network import PICTURE


def made(count, seed):
    with mock.patch.object(strokes, "KITS", 8):
        return Examples.of(strokes.examples(seed), count)


@pytest.fixture(scope="module")
def few():
    return made(200, seed=5)


def test_one_seed_gives_one_model(few):
    first, second = (fit(each, [32], epochs=3, seed=5) for each in (few, made(200, seed=5)))
    np.testing.assert_array_equal(first.weights[0], second.weights[0])


def test_training_learns_its_examples(few):
    network = fit(few, [128], epochs=100, seed=1)
    upright = network.every_way_up(few.boards, few.summaries)[:, 0].argmax(axis=1)
    assert (upright == few.labels)[few.labels != PICTURE].mean() > 0.5


def test_training_draws_on_nothing_that_is_held_out():
    characters = mock.patch.object(
        Sampler, "character", autospec=True, side_effect=Sampler.character
    )
    pictures = mock.patch.object(Sampler, "picture", autospec=True, side_effect=Sampler.picture)
    with characters as character, pictures as picture:
        made(60, seed=1)
    assert {way.held_out for call in character.call_args_list for way in call.args[1]} == {False}
    assert {design.split for call in picture.call_args_list for design in call.args[1]} == {
        Split.TRAINING
    }
