from unittest import mock

import numpy as np
import pytest

from benchmarks.glyphs import examples, suite, train
from benchmarks.glyphs.samples import Sampler
from benchmarks.glyphs.trials import Subject, run_trials
from benchmarks.running import Options
from companion.simulator.scenes.figures.pictures import Split
from vision.glyphs.features import INPUT_SIZE
from vision.glyphs.network import PICTURE, Network


@pytest.fixture(scope="module")
def few():
    return examples.make_examples(300, seed=5)


@pytest.fixture(scope="module")
def trials():
    return run_trials(0, held_out=False)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    start = train.untrained(rng)
    network = Network(
        *([a.astype(float) for a in arrays] for arrays in (start.weights, start.biases))
    )
    inputs, labels = rng.random((4, INPUT_SIZE)), np.array([0, 5, PICTURE, PICTURE])

    def loss():
        return -np.log(network.activations(inputs)[-1][np.arange(4), labels]).mean()

    gradients = train.gradients(network, network.activations(inputs), labels)
    for parameter, gradient in zip(network.weights + network.biases, gradients, strict=True):
        steepest, before = np.abs(gradient).argmax(), loss()
        parameter.flat[steepest] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(gradient.flat[steepest], rel=1e-3)


def test_one_seed_gives_one_model(few):
    again = examples.make_examples(300, seed=5)
    first, second = (train.train(each, epochs=2, seed=5) for each in (few, again))
    np.testing.assert_array_equal(first.weights[0], second.weights[0])


def test_training_learns_its_examples(few):
    network = train.train(few, epochs=60, seed=1)
    upright = network.every_way_up(few.boards, few.summaries)[:, 0].argmax(axis=1)
    assert (upright == few.labels)[few.labels != PICTURE].mean() > 0.5


def test_training_draws_on_nothing_that_is_held_out():
    characters = mock.patch.object(
        Sampler, "character", autospec=True, side_effect=Sampler.character
    )
    pictures = mock.patch.object(Sampler, "picture", autospec=True, side_effect=Sampler.picture)
    with characters as character, pictures as picture:
        examples.make_examples(30, seed=1)
    assert {way.held_out for call in character.call_args_list for way in call.args[1]} == {False}
    assert {design.split for call in picture.call_args_list for design in call.args[1]} == {
        Split.TRAINING
    }


def test_tuning_never_shows_what_is_held_out(trials):
    missing = set(Subject) - {trial.subject for trial in trials}
    assert missing == {Subject.NEW_CHARACTER, Subject.NEW_PICTURE}


@pytest.mark.parametrize(("least", "short"), [(1.1, "caught"), (0.0, "flagged")])
def test_a_recogniser_that_is_blind_or_jumpy_falls_short(
    least, short, trials, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(suite, "over_seeds", lambda *_: [trials])
    monkeypatch.setitem(suite.LEAST_CONFIDENCE_ON_SHEET, "normal", least)
    assert not suite.run(Options(tuning=True, count=1, out=tmp_path))
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith(short) and "SHORT" in line for line in lines)
    assert (tmp_path / "glyphs-sheets-misses.png").exists()
    assert len((tmp_path / "glyphs.jsonl").read_text().splitlines()) == len(trials)
