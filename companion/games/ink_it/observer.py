"""Reads Ink It's sheets for the referee, and looks twice at any sheet that could be called."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from msgspec import structs

from companion.engine.observer import Reading, ReadOptions, in_widths, spot_of
from companion.engine.view import Spot
from companion.games.ink_it.fouls import fouls_of
from companion.games.ink_it.observations import (
    ReadSheets,
    SeenImpression,
    SeenSheet,
    SheetsSeen,
    Showing,
)
from companion.games.ink_it.register import Identity, SheetRegister
from companion.games.ink_it.rules import limit_in
from companion.games.ink_it.teaching import advice_in_play
from vision.glyphs.recogniser import Strictness, glyph_on_sheet
from vision.sheets.ink.inks import INK_OF
from vision.sheets.kit import Kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets
from vision.sheets.results import Impression, Sheet, SheetFoul, SheetsReading
from vision.table.earlier import EarlierTable
from vision.types import Outline, Picture

log = logging.getLogger(__name__)

_OUTLINE_ERROR = 0.015  # as a share of an outline's length: finer than the OLED can show


@dataclass(frozen=True, eq=False)
class InkItObserver:
    folder: Path
    game_id: str | None = None
    register: SheetRegister = field(default_factory=SheetRegister)
    has_news: bool = False  # the register differs from the one before
    kit: Kit | None = None
    reader: LiveSheetReader = field(default_factory=lambda: LiveSheetReader(None))
    # By number, the last look at each sheet that could be called. Every frame reads these afresh.
    suspects: Mapping[int | None, SeenSheet] = field(default_factory=dict)
    was_provisional: bool = False

    def read(
        self, picture: Picture, task: ReadSheets, options: ReadOptions
    ) -> tuple[Reading[SheetsSeen], Self]:
        if options.game_id != self.game_id:
            begun = replace(self, game_id=options.game_id, suspects={})
            return replace(begun, register=SheetRegister.load(begun._file)).read(
                picture, task, options
            )
        reader = self.reader.fork() if options.kit is self.kit else LiveSheetReader(options.kit)
        result = read_sheets(picture, options.kit) if options.is_upload else reader.read(picture)
        after = replace(self, kit=options.kit, reader=reader, has_news=False)
        if result.problem:
            return Reading(trouble=result.problem, result=result), after

        identities, register = self.register.identify(
            result.sheets, task, None if options.is_upload else _lay_there_before(picture, options)
        )
        if options.is_urgent:
            register = register.after_the_check_of(task.turn)
        after = replace(after, register=register, has_news=register != self.register)
        sheets, suspects = [], {}
        for sheet, identity in zip(result.sheets, identities, strict=True):
            is_refereed = identity is not None and task.drawing and identity.turn >= task.turn
            seen = _seen_sheet(sheet, identity, picture, options.letters if is_refereed else None)
            if is_refereed and (fouls_of(seen, limit_in(task.turn)) or seen.may_be_old):
                seen = _with_outlines(seen, sheet, picture)
            if is_refereed and fouls_of(seen, limit_in(task.turn)):
                suspects[seen.number] = seen
                reader.read_again(sheet)
            sheets.append(seen)
        if options.is_upload:  # there is no second picture to look at
            return _reading(result, sheets, picture, task, options), after

        agreed = [self._agreed(each) if each.number in suspects else each for each in sheets]
        is_provisional = self._needs_second_look(suspects, limit_in(task.turn))
        reading = replace(
            _reading(result, agreed, picture, task, options),
            advice=advice_in_play(None if options.kit else reader.worked_out_kit(), result.drifted),
            is_provisional=is_provisional,
            may_pass=any(SheetFoul.FOREIGN_MARK in each.fouls for each in suspects.values()),
        )
        return reading, replace(after, suspects=suspects, was_provisional=is_provisional)

    def save(self) -> None:
        try:
            if self.has_news:
                self.register.save(self._file)
        except OSError as error:
            log.warning("The sheets will not be known after a restart: %s", error)

    @property
    def _file(self) -> Path:
        return self.folder / f"{self.game_id}.sheets"

    def _needs_second_look(self, suspects: Mapping[int | None, SeenSheet], limit: int) -> bool:
        """Whether a foul is new. Two looks that differ are not looked at a third time."""
        return any(
            number not in self.suspects
            or (
                not self.was_provisional
                and fouls_of(seen, limit) != fouls_of(self._agreed(seen), limit)
            )
            for number, seen in suspects.items()
        )

    def _agreed(self, second: SeenSheet) -> SeenSheet:
        """Only what both looks found. A count that just one of them would call is asked about."""
        first = self.suspects.get(second.number, second)
        least, most_called = sorted((first.least_count, second.least_count))
        return structs.replace(
            second,
            least_count=least,
            likely_count=max(most_called, min(first.likely_count, second.likely_count)),
            fouls=tuple(foul for foul in second.fouls if foul in first.fouls),
            letter=first.letter and second.letter,
        )


def _reading(
    result: SheetsReading,
    sheets: list[SeenSheet],
    picture: Picture,
    task: ReadSheets,
    options: ReadOptions,
) -> Reading[SheetsSeen]:
    height = in_widths(picture.shape[0], picture)
    seen = SheetsSeen(task.turn, options.is_upload, height, tuple(sheets))
    return Reading(seen, result=result, outlines=tuple(each.corners for each in result.sheets))


def _lay_there_before(picture: Picture, options: ReadOptions) -> Callable[[Sheet], bool]:
    """Whether all of a sheet's ink was already in its place when this turn began."""
    if (start := options.round_start) is None:
        return lambda _: False
    earlier = cache(partial(EarlierTable, start, picture))  # most readings have no new sheet
    return lambda sheet: (
        bool(sheet.impressions) and all(earlier().showed(i.outline) for i in sheet.impressions)
    )


def _seen_sheet(
    sheet: Sheet, identity: Identity | None, picture: Picture, letters: str | None
) -> SeenSheet:
    """With no `letters`, none is looked for."""
    impressions = (
        SeenImpression(
            str(each.stamp), *spot_of((each.x, each.y), picture), each.ink is not INK_OF[each.stamp]
        )
        for each in sheet.impressions
    )
    hidden = Showing.COVERED if sheet.whole else Showing.CUT
    return SeenSheet(
        identity.number if identity else None,
        tuple(spot_of(corner, picture) for corner in sheet.corners),
        tuple(impressions),
        sheet.least_count,
        sheet.likely_count,
        tuple(str(foul) for foul in SheetFoul if foul in sheet.fouls),
        letter=letters is not None and _looks_like_letter(sheet.impressions, Strictness(letters)),
        showing=Showing.WHOLE if sheet.is_all_seen else hidden,
        may_be_old=identity is not None and identity.may_be_old,
    )


def _with_outlines(seen: SeenSheet, sheet: Sheet, picture: Picture) -> SeenSheet:
    impressions = (
        structs.replace(plain, outline=_simplified(each.outline, picture))
        for plain, each in zip(seen.impressions, sheet.impressions, strict=True)
    )
    return structs.replace(seen, impressions=tuple(impressions))


def _simplified(outline: Outline, picture: Picture) -> tuple[Spot, ...]:
    points = np.array(outline, np.float32)
    corners = cv2.approxPolyDP(points, _OUTLINE_ERROR * cv2.arcLength(points, True), True)
    return tuple(spot_of((x, y), picture) for x, y in corners.reshape(-1, 2))


@lru_cache(maxsize=16)  # a table's sheets, of which one at most is new
def _looks_like_letter(impressions: tuple[Impression, ...], letters: Strictness) -> bool:
    return glyph_on_sheet(impressions, letters) is not None
