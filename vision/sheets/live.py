"""Reads the successive still frames of a fixed camera."""

from vision.sheets.kit import Kit
from vision.sheets.reader import read_sheets
from vision.sheets.results import SheetsReading
from vision.types import Picture


class LiveSheetReader:
    def __init__(self, kit: Kit | None) -> None:
        self._kit = kit

    def read(self, picture: Picture) -> SheetsReading:
        return read_sheets(picture, self._kit)

    def worked_out_kit(self) -> Kit | None:
        return None
