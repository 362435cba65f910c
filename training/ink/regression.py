"""A logistic regression with a few tanh units beside it, kept small by weight decay."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from vision.types import Array

_UNITS, _STEPS, _RATE = 5, 600, 0.05
_DECAY = 0.7  # in nats for a squared weight, on standardised evidence
# Other people's ink is never quite ours. Noise, in standard deviations, stops the fit from leaning
# on any one sign.
_NOISE = 0.12


def fit_model(evidence: Array, answers: Array, weighting: Array, seed: int) -> tuple[Array, Array]:
    """The `hidden` and `output` of a `Model`, for N x M evidence with N answers and N weights."""
    torch.manual_seed(seed)
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 1e-3
    standard, wanted, importance = (
        torch.tensor(each, dtype=torch.float32)
        for each in ((evidence - mean) / spread, answers, weighting)
    )
    hidden, output = nn.Linear(len(mean), _UNITS), nn.Linear(len(mean) + _UNITS, 1)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        inputs = standard + _NOISE * torch.randn_like(standard)
        log_odds = output(torch.hstack([inputs, hidden(inputs).tanh()]))[:, 0]
        loss = functional.binary_cross_entropy_with_logits(
            log_odds, wanted, importance, reduction="sum"
        )
        decay = _DECAY * (2 * hidden.weight.square().sum() + output.weight.square().sum())
        optimiser.zero_grad()
        torch.autograd.backward(loss + decay)
        optimiser.step()
        schedule.step()
    return _for_raw_evidence(hidden, mean, spread), _for_raw_evidence(output, mean, spread)[0]


def _for_raw_evidence(layer: nn.Linear, mean: Array, spread: Array) -> Array:
    """A row for each unit: its weights and then its bias, with the standardising folded in."""
    rows = np.column_stack([each.detach().double().numpy() for each in (layer.weight, layer.bias)])
    rows[:, : len(mean)] /= spread
    rows[:, -1] -= rows[:, : len(mean)] @ mean
    return rows
