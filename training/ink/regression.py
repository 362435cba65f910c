"""A logistic regression with a few tanh units beside it, kept small by weight decay."""

import numpy as np

from vision.types import Array

_UNITS, _STEPS, _RATE = 5, 600, 0.05
_DECAY = 0.7  # in nats for a squared weight, on standardised evidence
# Other people's ink is never quite ours. Noise, in standard deviations, stops the fit from leaning
# on any one sign.
_NOISE = 0.12


def fit_model(evidence: Array, answers: Array, seed: int) -> tuple[Array, Array]:
    """For N x M evidence and N answers of 0 or 1, the `hidden` and `output` of a `Model`."""
    rng, (count, signs) = np.random.default_rng(seed), evidence.shape
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-3
    standard = np.column_stack([(evidence - mean) / spread, np.ones(count)])
    noises = _NOISE * rng.standard_normal((2 * count, signs + 1)) * (np.arange(signs + 1) < signs)
    weights = 0.2 * rng.standard_normal(_UNITS * (signs + 1) + signs + 1 + _UNITS)
    momentum, energy = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(_STEPS):  # Adam, on all the cases at once
        start = rng.integers(count)
        slope = _slope(weights, standard + noises[start : start + count], answers)
        momentum += 0.1 * (slope - momentum)
        energy += max(0.02, 1 / (step + 1)) * (slope**2 - energy)
        weights -= _RATE * (1 - step / _STEPS) * momentum / (np.sqrt(energy) + 1e-8)

    standardising = np.diag([*1 / spread, 1.0])
    standardising[:-1, -1] = -mean / spread
    hidden, direct, of_units = _parts(weights, signs + 1)
    direct = direct @ standardising
    return hidden @ standardising, np.concatenate([direct[:-1], of_units, direct[-1:]])


def _parts(weights: Array, inputs: int) -> tuple[Array, Array, Array]:
    hidden, direct, of_units = np.split(weights, [_UNITS * inputs, (_UNITS + 1) * inputs])
    return hidden.reshape(_UNITS, inputs), direct, of_units


def _slope(weights: Array, inputs: Array, answers: Array) -> Array:
    """Of the log loss and the decay. The last input is the bias, which does not decay."""
    hidden, direct, of_units = _parts(weights, inputs.shape[1])
    units = np.tanh(inputs @ hidden.T)
    errors = 0.5 + 0.5 * np.tanh((inputs @ direct + units @ of_units) / 2) - answers
    decay = 2 * _DECAY * (np.arange(len(direct)) < len(direct) - 1)
    through_units = ((1 - units**2) * np.outer(errors, of_units)).T @ inputs + 2 * decay * hidden
    by_units = errors @ units + 2 * _DECAY * of_units
    return np.concatenate([through_units.ravel(), errors @ inputs + decay * direct, by_units])
