"""The sheets on the table, and what the players have already decided about each drawing."""

from dataclasses import dataclass, replace
from enum import StrEnum

from msgspec import structs

from companion.games.ink_it.observations import SeenDrawing, SeenSheet

OVER_LIMIT = "over-limit"
LETTER = "letter"
SMEAR = "smear"


class Standing(StrEnum):
    IN_PLAY = "in-play"
    VOID = "void"  # upheld: a replacement is expected
    RETIRED = "retired"  # from an earlier turn


@dataclass(frozen=True)
class Decision:
    drawing: SeenDrawing
    standing: Standing = Standing.IN_PLAY
    overruled: frozenset[str] = frozenset()
    charged: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Sheets:
    seen: tuple[SeenSheet, ...] = ()
    rulings: tuple[Decision, ...] = ()

    def see(self, sheets: tuple[SeenSheet, ...]) -> "Sheets":
        standing = range(len(self.rulings))  # a decision may have been undone since the reading
        seen = tuple(s if s.ruling in standing else structs.replace(s, ruling=None) for s in sheets)
        after = replace(self, seen=seen)
        for place, sheet in after.in_play.items():
            if sheet.left_over:
                after = after.set_standing(place, Standing.RETIRED)
        return after

    def ruling_on(self, sheet: SeenSheet) -> Decision:
        """New ink brings a retired sheet back and ends an overrule. Void and charged stay so."""
        if sheet.ruling is None:
            return Decision(sheet.drawing)
        ruling = self.rulings[sheet.ruling]
        if not sheet.new_ink:
            return ruling
        if ruling.standing is Standing.RETIRED:
            return Decision(sheet.drawing)
        return replace(ruling, drawing=sheet.drawing, overruled=frozenset())

    @property
    def in_play(self) -> dict[int, SeenSheet]:
        return {
            place: sheet
            for place, sheet in enumerate(self.seen)
            if self.ruling_on(sheet).standing is Standing.IN_PLAY
        }

    def proven_count(self, sheet: SeenSheet) -> int:
        is_undragged = SMEAR in self.ruling_on(sheet).overruled
        return sheet.least_count + is_undragged * sheet.maybe_dragged

    def open_fouls(self, sheet: SeenSheet, limit: int) -> list[str]:
        """The gravest first."""
        ruling = self.ruling_on(sheet)
        fouls = [OVER_LIMIT] if self.proven_count(sheet) > limit else []
        if sheet.least_count <= limit < sheet.least_count + sheet.maybe_dragged:
            fouls.append(SMEAR)  # it is one foul or the other, and the players know which
        fouls += [*sheet.fouls, LETTER] if sheet.letter else sheet.fouls
        return [foul for foul in fouls if foul not in ruling.overruled | ruling.charged]

    def overrule(self, place: int, foul: str) -> "Sheets":
        ruling = self.ruling_on(self.seen[place])
        return self._rule(place, replace(ruling, overruled=ruling.overruled | {foul}))

    def charge(self, place: int, foul: str) -> "Sheets":
        ruling = self.ruling_on(self.seen[place])
        return self._rule(place, replace(ruling, charged=ruling.charged | {foul}))

    def set_standing(self, place: int, standing: Standing) -> "Sheets":
        return self._rule(place, replace(self.ruling_on(self.seen[place]), standing=standing))

    def retire(self, counts: range | None = None) -> "Sheets":
        """Retires every inked sheet in play, or only those whose count is among `counts`."""
        sheets = self
        for place, sheet in self.in_play.items():
            is_inked = sheet.count or sheet.fouls
            if is_inked and (counts is None or sheet.least_count in counts):
                sheets = sheets.set_standing(place, Standing.RETIRED)
        return sheets

    def _rule(self, place: int, ruling: Decision) -> "Sheets":
        sheet = self.seen[place]
        number = len(self.rulings) if sheet.ruling is None else sheet.ruling
        sheet = structs.replace(sheet, ruling=number, new_ink=False)
        return Sheets(
            (*self.seen[:place], sheet, *self.seen[place + 1 :]),
            (*self.rulings[:number], ruling, *self.rulings[number + 1 :]),
        )
