"""Reads labelled close-ups, and pairs the evidence for each question with its true answer."""

import math
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from companion.simulator.scenes.sheet_labels import ImpressionLabel, SheetLabel
from training.ink.close_ups import CloseUp
from vision.sheets.ink.blobs import KnownStamps, read_with
from vision.sheets.ink.geometry import overlap, transform
from vision.sheets.ink.inks import INK_OF, Palette
from vision.sheets.ink.printing import pad_in
from vision.sheets.ink.probability import Evidence, Question
from vision.sheets.ink.reading import TAUGHT_SLACK, InkReading, read_taught, read_untaught
from vision.sheets.ink.search import Effort
from vision.sheets.ink.sheet_evidence import missed_evidence, pen_evidence, smear_evidence
from vision.sheets.kit import Kit
from vision.sheets.learning import kit_from
from vision.sheets.results import Stamp

_UNTAUGHT_GROUPS = (slice(0, 1), slice(1, 3))  # sheets that are also read together with no kit
_MAY_SLIDE = {"slip", "smear", "overlap-same"}  # tags
_WRONG_SCALE = 0.62
_SAME_OUTLINE = 0.9  # the share of one that lies on the other
_SAME_IMPRESSION, _STANDS_IN = 0.6, 1.3  # how far off a centre may be, in sizes of the stamp


class Source(Enum):
    """The kinds of reading, which are not equally common in play."""

    PLAIN = auto()
    SLID = auto()  # a sheet with a slip or a drag
    UNTAUGHT = auto()
    WRONG_SCALE = auto()


class Case(NamedTuple):
    question: Question
    evidence: Evidence
    answer: bool
    source: Source


def slide_cases_of(photos: Iterable[CloseUp]) -> Iterator[Case]:
    """From one kit's photos, of which the first teaches it. No slide may be winning yet."""
    teaching, *drawings = photos
    if not (kit := taught_by(teaching)):
        return
    for photo in (each for each in drawings if _MAY_SLIDE & set(each.label["tags"])):
        ink = read_taught(photo.scan(), kit)
        real = [ink.candidates[index].outline for index in _matches(photo.label, ink)]
        for slide in (slide for blob in ink.blobs for slide in blob.slides):
            if slide.evidence:
                is_lost = (overlap(a, b) > _SAME_OUTLINE for a in slide.rivals for b in real)
                yield Case(Question.SLID, slide.evidence, not any(is_lost), _source(photo.label))


def cases_of(photos: Iterable[CloseUp]) -> Iterator[Case]:
    """For all the other questions."""
    teaching, *drawings = photos
    scans = [photo.scan() for photo in drawings]
    if kit := taught_by(teaching):
        for photo, scan in zip(drawings, scans, strict=True):
            yield from _cases(photo.label, read_taught(scan, kit), kit, _source(photo.label))
        # A wrong outline makes the stamps seem small, so that several of them tile one impression.
        shrunk = {stamp: shape.scaled(_WRONG_SCALE) for stamp, shape in kit.shapes.items()}
        known = KnownStamps(shrunk, Palette(kit.inks), TAUGHT_SLACK, measured=tuple(Stamp))
        for blob in scans[-1].blobs()[-1:]:
            ink = InkReading(scans[-1], (read_with(scans[-1], blob, known, Effort()),), True)
            yield from _impression_cases(drawings[-1].label, ink, Source.WRONG_SCALE)
    for group in _UNTAUGHT_GROUPS:
        for photo, ink in zip(drawings[group], read_untaught(scans[group]), strict=True):
            yield from _cases(photo.label, ink, None, Source.UNTAUGHT)


def taught_by(photo: CloseUp) -> Kit | None:
    """As `learn_kit` does, but that needs the probabilities. Here the labels stand in for them."""
    (ink,) = read_untaught([photo.scan()])
    real = sorted(_matches(photo.label, ink))
    if {ink.candidates[index].shape.stamp for index in real} != set(Stamp):
        return None
    pad = pad_in(ink.scan, [ink.candidates[index].outline for index in real])
    return kit_from(pad, [ink.measurements[index] for index in real])


def _source(label: SheetLabel) -> Source:
    return Source.SLID if {"slip", "smear"} & set(label["tags"]) else Source.PLAIN


def _impression_cases(label: SheetLabel, ink: InkReading, source: Source) -> Iterator[Case]:
    matches = _matches(label, ink)
    for index, candidate in enumerate(ink.candidates):
        truth = matches.get(index)
        yield Case(Question.REAL, candidate.evidence, truth is not None, source)
        if not candidate.has_own_ink:
            is_wrong = truth is not None and truth["ink"] != INK_OF[Stamp(truth["stamp"])]
            yield Case(Question.WRONG_INK, candidate.evidence, is_wrong, source)


def _cases(label: SheetLabel, ink: InkReading, kit: Kit | None, source: Source) -> Iterator[Case]:
    yield from _impression_cases(label, ink, source)
    tags = label["tags"]
    if "stacked" not in tags:  # where nobody could tell, nothing is to be learnt
        is_missed = len(_matches(label, ink)) < len(label["impressions"])
        yield Case(Question.MISSED, missed_evidence(ink, kit), is_missed, source)
    if "smear" in tags or "slip" not in tags:  # a slip is told by its length instead
        yield Case(Question.SMEAR, smear_evidence(ink), "smear" in tags, Source.PLAIN)
    yield Case(Question.PEN, pen_evidence(ink, kit), "pen" in tags, Source.PLAIN)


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
