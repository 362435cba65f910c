"""Fits the probabilities of `vision.sheets.ink.probability`: `python -m training.ink.calibration`.

It reads labelled close-ups with the network as it stands, in about six minutes of one core.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import msgspec
import numpy as np

from companion.simulator.scenes.generate.seeds import TUNING
from companion.simulator.scenes.sheet_labels import ImpressionLabel, SheetLabel
from training.ink.close_ups import CloseUp, close_ups
from training.ink.regression import fit_model
from vision.sheets.ink.geometry import transform
from vision.sheets.ink.inks import INK_OF
from vision.sheets.ink.printing import pad_in
from vision.sheets.ink.probability import WEIGHTS_FILE, Evidence, Model, Question
from vision.sheets.ink.reading import InkReading, read_taught, read_untaught
from vision.sheets.ink.sheet_evidence import missed_evidence, pen_evidence, smear_evidence
from vision.sheets.kit import Kit
from vision.sheets.learning import kit_from
from vision.sheets.results import Stamp

_KITS = 160
_UNTAUGHT_GROUPS = (slice(0, 1), slice(1, 3))  # sheets that are also read together with no kit
_SAME_IMPRESSION, _STANDS_IN = 0.6, 1.3  # how far off a centre may be, in sizes of the stamp


class Case(NamedTuple):
    question: Question
    evidence: Evidence
    answer: bool


def cases_of(photos: Iterable[CloseUp]) -> Iterator[Case]:
    """From one kit's photos, of which the first teaches it."""
    teaching, *drawings = photos
    scans = [photo.scan() for photo in drawings]
    if kit := taught_by(teaching):
        for photo, scan in zip(drawings, scans, strict=True):
            yield from _cases(photo.label, read_taught(scan, kit), kit)
    for group in _UNTAUGHT_GROUPS:
        for photo, ink in zip(drawings[group], read_untaught(scans[group]), strict=True):
            yield from _cases(photo.label, ink, None)


def taught_by(photo: CloseUp) -> Kit | None:
    """As `learn_kit` does, but that needs the probabilities. Here the labels stand in for them."""
    (ink,) = read_untaught([photo.scan()])
    real = sorted(_matches(photo.label, ink))
    if {ink.candidates[index].shape.stamp for index in real} != set(Stamp):
        return None
    pad = pad_in(ink.scan, [ink.candidates[index].outline for index in real])
    return kit_from(pad, [ink.measurements[index] for index in real])


def _cases(label: SheetLabel, ink: InkReading, kit: Kit | None) -> Iterator[Case]:
    matches, tags = _matches(label, ink), label["tags"]
    for index, candidate in enumerate(ink.candidates):
        truth = matches.get(index)
        yield Case(Question.REAL, candidate.evidence, truth is not None)
        if not candidate.has_own_ink:
            is_wrong = truth is not None and truth["ink"] != INK_OF[Stamp(truth["stamp"])]
            yield Case(Question.WRONG_INK, candidate.evidence, is_wrong)
    if "stacked" not in tags:  # where nobody could tell, nothing is to be learnt
        is_missed = len(matches) < len(label["impressions"])
        yield Case(Question.MISSED, missed_evidence(ink, kit), is_missed)
    yield Case(Question.SMEAR, smear_evidence(ink), "smear" in tags)
    yield Case(Question.PEN, pen_evidence(ink, kit), "pen" in tags)


def _matches(label: SheetLabel, ink: InkReading) -> dict[int, ImpressionLabel]:
    """The true impression of each real candidate. Only the count matters, so a candidate that is
    a little way off, as on its own trail, is real if it has the ink and no rival."""
    rankings = []
    for index, candidate in enumerate(ink.candidates):
        centre = transform(ink.scan.to_picture, candidate.centre[None])[0]
        for number, truth in enumerate(label["impressions"]):
            distance = math.dist(centre, (truth["x"], truth["y"])) / truth["size"]
            same_ink = truth["ink"] == candidate.nearest_ink
            same_stamp = truth["stamp"] == candidate.shape.stamp
            if distance < (_STANDS_IN if same_ink else _SAME_IMPRESSION):
                rank = distance + 2 - same_ink - same_stamp - 0.5 * candidate.edge
                rankings.append((rank, index, number))
    numbers: dict[int, int] = {}
    for _, index, number in sorted(rankings):
        if index not in numbers and number not in numbers.values():
            numbers[index] = number
    return {index: label["impressions"][number] for index, number in numbers.items()}


def fit_models(cases: Sequence[Case], seed: int) -> dict[Question, Model]:
    asked: dict[Question, list[Case]] = defaultdict(list)
    for case in cases:
        asked[case.question].append(case)
    models = {}
    for question in Question:
        _, evidence, answers = zip(*asked[question], strict=True)
        print(f"{question}: {len(answers)} cases, {sum(answers)} of them true")
        hidden, output = fit_model(np.array(evidence, float), np.array(answers, float), seed)
        names = list(evidence[0]._fields)
        models[question] = Model(names, hidden.round(4).tolist(), output.round(4).tolist())
    return models


def save(models: dict[Question, Model], path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(models), indent=0) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kits", type=int, default=_KITS)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    cases = [case for seed in TUNING[: options.kits] for case in cases_of(close_ups(seed))]
    save(fit_models(cases, options.seed), options.out)


if __name__ == "__main__":
    main()
