"""What the players of Ink It stamp: honest pictures, earlier ones again, and planted fouls."""

from dataclasses import replace
from random import Random

import numpy as np

from companion.games.ink_it.fouls import LETTER, OVER_LIMIT
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.kit import INKS, StampKit
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from samples.sheet_labels import label_sheets

_FEWEST_FOR_A_LETTER = 2
_TRIES = 40
_REPEAT_ODDS = 0.25
_COPY_MM = 1.5  # the standard deviation of a copy from memory
_DRIFTING_ODDS = 0.3
_MUD_A_TURN = (0.02, 0.06)  # the share of another pad's ink that one pad picks up


class Artist:
    def __init__(self, rng: Random, kit: StampKit) -> None:
        self._rng, self._kit = rng, kit
        self._pictures: list[PaperSheet] = []  # the honest ones so far
        self._muddied, self._mud_from = rng.sample(range(len(INKS)), 2)
        self._mud = rng.uniform(*_MUD_A_TURN) if rng.random() < _DRIFTING_ODDS else 0

    def end_turn(self) -> None:
        """In some games, one pad picks up a little more of another's colour."""
        densities = -np.log(np.maximum(self._kit.inks, 1) / 255)  # these add up when inks mix
        densities[self._muddied] += self._mud * (
            densities[self._mud_from] - densities[self._muddied]
        )
        inks = tuple((b, g, r) for b, g, r in (255 * np.exp(-densities)).tolist())
        self._kit = replace(self._kit, inks=inks) if self._mud else self._kit

    def draw(self, limit: int, foul: str | None = None) -> tuple[PaperSheet, str | None]:
        """With the foul that it really bears: some cannot be made with these stamps."""
        if foul == LETTER and limit < _FEWEST_FOR_A_LETTER:
            foul = OVER_LIMIT
        sheet = next(filter(None, (self._attempt(limit, foul) for _ in range(_TRIES))), None)
        if sheet is None:
            return drawings.random_drawing(self._rng, self._kit, limit), None
        return sheet, foul

    def redo(self, called: PaperSheet, limit: int) -> PaperSheet:
        """Often much as it was, without the foul."""
        if called.glyph in (None, "?") and len(called.impressions) <= limit:
            return self.copy(called)
        if called.glyph is None and self._rng.random() < _REPEAT_ODDS:
            return replace(
                self.copy(replace(called, impressions=called.impressions[:limit])), glyph="?"
            )
        return self.draw(limit)[0]

    def _attempt(self, limit: int, foul: str | None) -> PaperSheet | None:
        """An honest picture, but for the foul. One stamp too many is the hardest excess to see."""
        if foul == LETTER:
            return drawings.random_figure(self._rng, self._kit, True, limit)
        counts = [limit + 1] if foul == OVER_LIMIT else range(1, limit + 1)
        earlier = [each for each in self._pictures if len(each.impressions) in counts]
        if earlier and self._rng.random() < _REPEAT_ODDS:
            sheet: PaperSheet | None = self.copy(self._rng.choice(earlier))
        else:
            sheet = drawings.random_figure(self._rng, self._kit, False, max(counts))
        if sheet is None or len(sheet.impressions) not in counts:
            return None
        if foul == OVER_LIMIT and "stacked" in label_sheets(Scene(sheets=[sheet]))[0]["tags"]:
            return None
        self._pictures.append(sheet)
        return (
            sheet if foul in (None, OVER_LIMIT) else drawings.with_foul(self._rng, sheet, str(foul))
        )

    def copy(self, sheet: PaperSheet, error_mm: float = _COPY_MM) -> PaperSheet:
        copy = drawings.copied(self._rng, replace(sheet, kit=self._kit), error_mm)
        return drawings.blemished(self._rng, copy)
