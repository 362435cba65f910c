"""Fits the probabilities of `vision.sheets.ink.probability`: `python -m training.ink.calibration`.

It reads labelled close-ups with the network as it stands, in about ten minutes of one core.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import msgspec
import numpy as np
import torch

from companion.simulator.scenes.generate.seeds import TUNING
from training.ink.cases import Case, Source, cases_of, slide_cases_of
from training.ink.close_ups import CloseUp, close_ups
from training.ink.regression import fit_model
from vision.sheets.ink.probability import WEIGHTS_FILE, Model, Question, SlideEvidence, weights

_KITS = 200
# Close-ups have far more of each trouble than a game has. Left so, they would teach a doubt of
# every overlap.
_WEIGHTS = {Source.PLAIN: 1.0, Source.SLID: 0.3, Source.UNTAUGHT: 0.3, Source.WRONG_SCALE: 0.05}


def fit_models(cases: Iterable[Case], seed: int) -> dict[Question, Model]:
    asked: dict[Question, list[Case]] = defaultdict(list)
    for case in cases:
        asked[case.question].append(case)
    models = {}
    for question, own in sorted(asked.items()):
        _, evidence, answers, sources = zip(*own, strict=True)
        print(f"{question}: {len(answers)} cases, {sum(answers)} of them true")
        weighting = np.array([_WEIGHTS[source] for source in sources])
        hidden, output = fit_model(np.array(evidence), np.array(answers), weighting, seed)
        names = list(evidence[0]._fields)
        models[question] = Model(names, hidden.round(4).tolist(), output.round(4).tolist())
    return models


def calibrate(kits: Sequence[Sequence[CloseUp]], seed: int) -> dict[Question, Model]:
    """Slides come first, as the fit that the other questions are asked of depends on them."""
    inputs = len(SlideEvidence._fields) + 1
    weights()[Question.SLID] = np.zeros((0, inputs)), -np.eye(inputs)[-1]  # none ever wins
    models = fit_models((case for kit in kits for case in slide_cases_of(kit)), seed)
    slid = models[Question.SLID]
    weights()[Question.SLID] = np.array(slid.hidden), np.array(slid.output)
    return models | fit_models((case for kit in kits for case in cases_of(kit)), seed)


def save(models: dict[Question, Model], path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(models), indent=0) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kits", type=int, default=_KITS)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    kits = [list(close_ups(seed)) for seed in TUNING[: options.kits]]
    save(calibrate(kits, options.seed), options.out)


if __name__ == "__main__":
    main()
