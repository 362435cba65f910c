"""Reads every sheet in one picture."""

from vision.sheets import quads
from vision.sheets.ink_reading import InkReading, read_taught, read_untaught, to_sheet
from vision.sheets.kit import Kit
from vision.sheets.paper import Paper
from vision.sheets.results import SheetsReading
from vision.sheets.survey import Survey
from vision.types import Picture


def read_sheets(picture: Picture, kit: Kit | None) -> SheetsReading:
    """With no kit, the stamps are worked out from the picture itself."""
    survey = Survey.of(picture, kit)
    if survey.problem:
        return SheetsReading(problem=survey.problem)
    scans = [survey.scan(paper) for paper in survey.papers]
    inks = [read_taught(scan, kit) for scan in scans] if kit else read_untaught(scans)
    return SheetsReading(
        tuple(
            to_sheet(ink, survey.corners(paper), kit)
            for paper, ink in zip(survey.papers, inks, strict=True)
            if is_sheet(survey, paper, ink)
        )
    )


def is_sheet(survey: Survey, paper: Paper, ink: InkReading) -> bool:
    if any(p.certain for p in ink.prints) and ink.explained > 0.4:
        return True
    large = quads.area(paper.corners) > 85**2
    return bool(paper.score > 0.6 and survey.is_pad_shaped(paper) and large)
