"""The one measure of doubt: evidence goes in, a calibrated probability comes out.

Every threshold that decides what Umpi says of a sheet stands here, for commands and games alike.
`python -m training.ink.calibration` fits the weights to rendered sheets.
"""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec
import numpy as np

from vision.sheets.results import SheetFoul
from vision.types import Array

WEIGHTS_FILE = Path(__file__).with_name("calibration.json")

COUNTED = 0.5  # an impression is counted if it is more likely there than not
CALLED = 0.9
SURE = 0.75  # and a count is sure if it could be called, and is this likely to be exact
LOOKALIKE = 0.65  # the most for what may be a plastic counter: it is counted, but never called
NEAR_TIE = -0.65  # a `slide_advantage` of one chance in three: a trail is then a lookalike too
GLIMPSED = 0.3  # the most for a scrap of colour at the edge of the paper: it is not counted
MOST_COVERED = 0.2  # of a sheet that is sure: more could hide a part of the drawing
# See `InkReading.scale`. Paper with less is not called: two sheets side by side give 0.71.
LEAST_SCALE, LEAST_SCALE_IF_ODD = 0.8, 0.92
LONGEST_SLIP = 0.75  # in tenths of the sheet's size: 7.5 mm on a sheet of 10 cm
# Wrong ink is an accusation; the other two are only put as questions.
FLAGGED = {SheetFoul.WRONG_INK: 0.85, SheetFoul.SMEAR: 0.6, SheetFoul.FOREIGN_MARK: 0.7}


class Question(StrEnum):
    SLID = "slid"  # are these impressions only the trail of a neighbour that slid?
    REAL = "real"  # is this impression really there?
    WRONG_INK = "wrong-ink"  # is it really there, and in another stamp's ink?
    MISSED = "missed"  # does the sheet bear an impression that the fit has not found?
    SMEAR = "smear"  # was a stamp dragged, farther than a slip?
    PEN = "pen"  # has somebody drawn on the sheet?


class SlideEvidence(NamedTuple):
    """Of a slide and its rivals, which are the impressions that it would replace."""

    edge: float  # log odds of the best rival's `edge_support`
    own_edge: float  # the same, for the impression that slid
    misfit: float  # log of the fit's cost with the slide, over its cost with the rivals
    gain: float  # asinh of the fall in that cost, in prices of an impression
    rivals: float  # log of their number
    on_trail: float  # of the least streaky rival's own part, the share segmented as a trail
    seen: float  # the same, for the slide's trail
    own_trail: float  # and for the impression that slid
    strength: float  # log of the boldest rival's ink, against that impression's
    turn: float  # root of the radians between them, if they are of one stamp
    overlap: float  # the share of that rival that lies on it
    in_line: bool  # the rivals are bars that carry exactly on from it
    length: float  # log of the slide's, in sizes of the stamp
    is_outline: bool
    is_bar: bool


class ImpressionEvidence(NamedTuple):
    """Shares run from 0 to 1. "Kin" are the other impressions of the same ink."""

    edge: float  # log odds of `edge_support`
    worst_edge_nearby: float  # the same: an odd blot is filled with several poor impressions
    kin_edge: float  # the same, for the best of its kin that it touches
    worth: float  # log of how many times its price it gains
    misfit: float  # log of what is left unexplained under it, for its boldness
    blob_misfit: float  # the same, for its whole blob
    inked: float  # of its part that is clear of kin, the share that is segmented as ink
    on_trail: float  # and as a trail
    pressed: float  # and, of all of it, as pressed
    on_thing: float  # and as something that lies on the paper
    slide_advantage: float  # asinh of how near a neighbour's slide came to replacing it; negative
    has_slid: bool
    kin_on_trail: float
    strength: float  # log of its ink, against a firm impression's
    against_kin: float  # log of its ink, against the boldest of its kin that it touches
    against_boldest: float  # log of its ink, against the firm ink of this sheet
    purity: float  # its tint, for its darkness
    from_own_ink: float  # in hue, as a share of a right angle
    from_other_inks: float
    hue_contrast: float  # log of `from_own_ink` over `from_other_inks`
    visible: float  # the share of it that is on paper in view
    clear_of_kin: float  # the root of the share
    clear: float  # the share that is clear of all other ink
    most_overlap: float  # with one of its kin
    is_echo: bool  # parallel to one of its kin, and touching it
    stretch: float  # the share of the slack in its size that it uses
    slack: float
    size_is_known: bool  # its stamp was taught, or has been seen alone
    is_outline: bool
    is_bar: bool
    shading: float  # how much a shadow's edge crosses it


class MissedEvidence(NamedTuple):
    """Areas are in those of the smallest stamp."""

    uncovered: float  # root of the area segmented as pressed that no impression covers
    left_over: float  # root of the largest area of a blob that is much darker than modelled
    misfit: float  # log of the share of the worst blob's ink that is unexplained
    slide_doubt: float  # near 1 where a slide only just won against separate impressions
    piled: float  # the largest share of an impression that is under its kin
    faintness: float  # minus the log of the sheet's firm ink
    covered: float  # root of the share of the sheet that is out of sight
    impressions: float  # log of one more than their number
    sizes_are_known: bool


class SmearEvidence(NamedTuple):
    """Lengths are in tenths of the sheet's size. The first four are of its plainest slide."""

    length: float
    seen: float  # the share of its trail that is segmented as one
    advantage: float  # asinh of its contest's
    plainness: float  # root of the three, multiplied
    trail_area: float  # root of the largest part, outside the impressions, that is segmented as one
    trail_reach: float  # how far that gets from any impression
    trail_certainty: float


class PenEvidence(NamedTuple):
    """Of the longest stroke that is segmented as pen. Lengths are in tenths of the sheet's size."""

    length: float  # log of one more than it
    certainty: float
    darkness: float  # the absorbance along it
    from_the_edge: float  # of the sheet, where a pad's print is
    on_print: float  # the share of it that is where the taught pad is printed
    on_ink: float  # and on or beside a stamp's ink
    covered: float  # root of the share of the sheet that is out of sight


Evidence: TypeAlias = (
    SlideEvidence | ImpressionEvidence | MissedEvidence | SmearEvidence | PenEvidence
)


class Model(msgspec.Struct, frozen=True):
    """A logistic regression on the evidence and on a few tanh units of it."""

    evidence: list[str]  # the names of its inputs
    hidden: list[list[float]]  # a row for each unit: its weights, then its bias
    output: list[float]  # weights for the evidence, then for the units, then the bias


def probability(question: Question, evidence: Evidence) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds(question, evidence) / 2)


def log_odds(question: Question, evidence: Evidence) -> float:
    hidden, output = weights()[question]
    units = np.tanh(hidden @ np.array([*evidence, 1.0]))
    return float(output @ np.array([*evidence, *units, 1.0]))


def count_distribution(probabilities: Sequence[float]) -> Array:
    """How likely it is that 0, 1, 2... of some impressions are real: a Poisson binomial."""
    distribution = np.ones(1)
    for each in probabilities:
        distribution = np.convolve(distribution, [1 - each, each])
    return distribution


def count_with(probability: float, distribution: Array) -> int:
    """The highest count that is reached with at least that probability."""
    return int(np.count_nonzero(distribution[::-1].cumsum() >= probability)) - 1


@cache
def weights() -> dict[Question, tuple[Array, Array]]:
    """Each `Model`'s `hidden` and `output`. The calibration replaces them as it goes."""
    models = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[Question, Model])
    return {q: (np.array(model.hidden), np.array(model.output)) for q, model in models.items()}
