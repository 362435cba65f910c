"""Fits labelled close-ups, and pairs each look at a fit with its true answers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import cv2
import numpy as np

from samples.sheet_labels import ImpressionLabel, SheetLabel
from training.ink.close_ups import CloseUp, close_ups
from vision.geometry import transform
from vision.images import halved
from vision.masks import opened
from vision.sheets.colour import chroma, length
from vision.sheets.ink.blobs import Candidate, KnownStamps, read_with
from vision.sheets.ink.inks import INK_OF, Palette
from vision.sheets.ink.judge import CandidateAnswers, SheetAnswers
from vision.sheets.ink.looks import Looks
from vision.sheets.ink.reading import TAUGHT_SLACK, InkReading, read_ink
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort
from vision.sheets.ink.segmentation import Segmentation, paper_colour
from vision.sheets.kit import Kit
from vision.sheets.learning import kit_from
from vision.sheets.pad import pad_in
from vision.sheets.results import Stamp
from vision.table.colour import log_picture
from vision.types import Array, Mask, Picture

UNKNOWN = -1.0  # an answer that nobody could give from the picture
_UNTAUGHT = 2  # of a kit's sheets are also read with no kit
_WRONG_SCALES = (0.55, 0.8)
_SAME_IMPRESSION, _STANDS_IN = 0.6, 1.3  # how far off a centre may be, in sizes of the stamp
_TRAIL_REACH = 2.2  # in sizes of the stamp


class Case(NamedTuple):
    look: Array
    answers: CandidateAnswers | SheetAnswers


def cases_of(seed: int, is_hard: bool) -> Iterator[Case]:
    """For one kit."""
    rng, (teaching, *photos) = Random(f"cases {seed}"), close_ups(seed, is_hard)
    scans = [_scan(rng, photo, is_hard) for photo in photos]
    if kit := taught_by(teaching):
        for photo, ink in zip(photos, read_ink(scans, kit), strict=True):
            yield from _cases(photo, ink, kit)
    if kit and is_hard and rng.random() < 0.4:
        # A wrong outline makes the stamps seem small, so that several of them tile one impression.
        known = KnownStamps(kit.shapes, Palette(kit.inks), TAUGHT_SLACK)
        scan, shrunk = scans[-1], known.scaled(rng.uniform(*_WRONG_SCALES))
        for blob in scan.blobs()[-1:]:
            ink = InkReading(scan, (read_with(scan, blob, shrunk, Effort()),), True)
            yield from list(_cases(photos[-1], ink, kit))[:-1]
    for photo, ink in zip(photos, read_ink(scans[:_UNTAUGHT], None), strict=False):
        yield from _cases(photo, ink, None)


def taught_by(photo: CloseUp) -> Kit | None:
    """As `learn_kit` does, but that needs the judge. Here the labels stand in for it."""
    (ink,) = read_ink([photo.scan()], None)
    real = sorted(_matches(photo.label, ink, set()))
    if {ink.candidates[index].shape.stamp for index in real} != set(Stamp):
        return None
    pad = pad_in(ink.scan, [ink.candidates[index].outline for index in real])
    return kit_from(pad, [ink.measurements[index] for index in real])


def _scan(rng: Random, photo: CloseUp, is_hard: bool) -> Scan:
    """The segmentation will meet things that fool it, so here it is sometimes made gullible."""
    odds = 0.55 if {"thing-on-sheet", "stain"} & set(photo.tags) else 0.03
    if not is_hard or rng.random() > odds:
        return photo.scan()
    segment, faintest = Segmentation.of, rng.uniform(0.1, 0.25)

    def gullibly(flat: Picture, on_paper: Mask) -> Segmentation:
        classes = segment(flat, on_paper)
        tint = length(chroma(log_picture(halved(flat)) - paper_colour(flat, on_paper)))
        is_ink = np.clip(2 * tint / faintest - 1.5, 0, 1) * (1 - classes.trail) * (1 - classes.pen)
        is_ink *= opened(is_ink > 0, 2, square=True)  # but not to the lines of a printed frame
        pressed = np.maximum(classes.pressed, is_ink)
        return replace(classes, pressed=pressed, thing=classes.thing * (1 - is_ink))

    with patch.object(Segmentation, "of", gullibly):
        return photo.scan()


def _cases(photo: CloseUp, ink: InkReading, kit: Kit | None) -> Iterator[Case]:
    """The sheet's own comes last."""
    label, looks, tags = photo.label, Looks(ink, kit), set(photo.label["tags"])
    on_things = {n for n, each in enumerate(ink.candidates) if _is_on_a_thing(photo, ink, each)}
    matches = _matches(label, ink, on_things)
    for index, candidate in enumerate(ink.candidates):
        truth = matches.get(index)
        is_wrong = truth is not None and truth["ink"] != INK_OF[Stamp(truth["stamp"])]
        is_by_its_ink = any(
            each["ink"] == candidate.nearest_ink and _distance(ink, candidate, each) < _TRAIL_REACH
            for each in label["impressions"]
        )
        answers = CandidateAnswers(
            real=truth is not None,
            wrong_ink=is_wrong,
            trail=truth is None and is_by_its_ink and bool({"slip", "smear"} & tags),
            thing=truth is None and index in on_things,
        )
        yield Case(looks.at(candidate), answers)
    is_missed = len(matches) < len(label["impressions"])
    is_hidden = "stacked" in tags or bool(photo.things)
    yield Case(
        looks.at_sheet(),
        SheetAnswers(
            missed=UNKNOWN if is_missed and is_hidden else is_missed,
            drag=UNKNOWN if "smear" in tags and photo.things else "smear" in tags,
            pen=UNKNOWN if "pen" in tags and photo.things else "pen" in tags,
        ),
    )


def _is_on_a_thing(photo: CloseUp, ink: InkReading, candidate: Candidate) -> bool:
    outline = transform(ink.scan.to_picture, candidate.outline)
    return any(
        cv2.intersectConvexConvex(outline, cv2.convexHull(thing.astype(np.float32)))[0]
        > cv2.contourArea(outline) / 2
        for thing in photo.things
    )


def _distance(ink: InkReading, candidate: Candidate, truth: ImpressionLabel) -> float:
    """In sizes of the stamp."""
    centre = transform(ink.scan.to_picture, candidate.centre[None])[0]
    return math.dist(centre, (truth["x"], truth["y"])) / truth["size"]


def _matches(label: SheetLabel, ink: InkReading, on_things: set[int]) -> dict[int, ImpressionLabel]:
    """The true impression of each real candidate. Only the count matters, so a candidate that is
    a little way off, as on its own trail, is real if it has the ink and no rival."""
    rankings = []
    for index, candidate in enumerate(ink.candidates):
        for number, truth in enumerate(label["impressions"]):
            distance = _distance(ink, candidate, truth)
            same_ink = truth["ink"] == candidate.nearest_ink
            same_stamp = truth["stamp"] == candidate.shape.stamp
            reach = _STANDS_IN if same_ink else _SAME_IMPRESSION
            if distance < (reach / 5 if index in on_things else reach):
                rank = distance + 2 - same_ink - same_stamp - 0.5 * candidate.edge
                rankings.append((rank, index, number))
    numbers: dict[int, int] = {}
    for _, index, number in sorted(rankings):
        if index not in numbers and number not in numbers.values():
            numbers[index] = number
    return {index: label["impressions"][number] for index, number in numbers.items()}
