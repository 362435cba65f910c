"""Two small networks look at a fit: one at each candidate, and one at the whole sheet.

`python -m training.ink.judge` rebuilds them, and calibrates their probabilities.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from vision.networks import run_network
from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.inks import INK_OF
from vision.sheets.ink.looks import Looks
from vision.sheets.ink.probability import LIKELY, UNTAUGHT_DOUBT, count_distribution, count_reached
from vision.sheets.ink.reading import InkReading
from vision.sheets.kit import Kit
from vision.sheets.results import Ink
from vision.types import Array

CANDIDATE_NETWORK = Path(__file__).with_name("candidate.onnx")
SHEET_NETWORK = Path(__file__).with_name("sheet.onnx")
_PLAIN_LOGIT = 3  # odds of twenty to one


class CandidateAnswers(NamedTuple):
    real: float  # it is an impression, and no other candidate stands for the same one
    wrong_ink: float  # it is real, and in another stamp's ink
    trail: float  # it only fills the trail of a stamp that slid
    thing: float  # it is something that lies on the sheet


class SheetAnswers(NamedTuple):
    missed: float  # ink is left over: there is an impression for which no candidate stands
    drag: float  # a stamp slid farther than a slip
    pen: float  # somebody has drawn


@dataclass(frozen=True)
class Judgement:
    """The probability of each answer, for one sheet's reading."""

    reading: InkReading
    candidates: Mapping[Candidate, CandidateAnswers]
    sheet: SheetAnswers
    doubt: float = 1  # see `UNTAUGHT_DOUBT`

    @classmethod
    def of(cls, reading: InkReading, kit: Kit | None) -> Self:
        # What is centred beyond the edge is the table's pattern, seen through a poor outline.
        looks, size = Looks(reading, kit), reading.scan.inked.shape[::-1]
        candidates = [c for c in reading.candidates if ((c.centre > 0) & (c.centre < size)).all()]
        answers = {
            c: CandidateAnswers(*_answers(CANDIDATE_NETWORK, looks.at(c))) for c in candidates
        }
        sheet = _answers(SHEET_NETWORK, looks.at_sheet())
        return cls(reading, answers, SheetAnswers(*sheet), 1 if kit else UNTAUGHT_DOUBT)

    @property
    def counts(self) -> Array:
        """How likely it is that the sheet has 0, 1, 2... impressions."""
        real = [answers.real for answers in self.candidates.values()]
        return count_distribution([*real, self.sheet.missed], self.doubt)

    @property
    def impressions(self) -> list[Candidate]:
        """The likeliest candidates, as many as the sheet more likely than not has."""
        likeliest = sorted(self.candidates, key=lambda each: -self.candidates[each].real)
        counts = count_distribution([answers.real for answers in self.candidates.values()])
        counted = likeliest[: count_reached(counts, LIKELY)]
        return [each for each in self.candidates if each in counted]

    def wrong_ink(self, candidate: Candidate) -> float:
        return 0.0 if candidate.has_own_ink else self.candidates[candidate].wrong_ink

    def ink_of(self, candidate: Candidate) -> Ink:
        is_other = self.wrong_ink(candidate) > LIKELY * self.candidates[candidate].real
        return candidate.nearest_ink if is_other else INK_OF[candidate.shape.stamp]


def _answers(network_file: Path, look: Array) -> list[float]:
    """Where the network is in doubt, it sees the look's mirror images too."""
    logits = []
    for each in (look, look[::-1], look[:, ::-1], look[::-1, ::-1]):
        planes = np.divide(each.transpose(2, 0, 1), 255, dtype=np.float32, order="C")
        chances = run_network(network_file, planes).ravel()
        logits.append(np.log((chances + 1e-6) / (1 - chances + 1e-6)))
        if abs(logits[0]).min() > _PLAIN_LOGIT:
            break
    return list(map(float, 1 / (1 + np.exp(-np.mean(logits, axis=0)))))
