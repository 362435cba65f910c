"""The sheets on the table, and what the players have already decided about each drawing."""

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.engine.referee import Facts, Spot

OVER_LIMIT = "over-limit"
LETTER = "letter"
SMEAR = "smear"


class Standing(StrEnum):
    IN_PLAY = "in-play"
    VOID = "void"  # upheld: a replacement is expected
    RETIRED = "retired"  # from an earlier turn


@dataclass(frozen=True)
class SeenSheet:
    drawing: Facts  # corners, marks and inked area, by which the eye knows it again
    least_count: int
    maybe_dragged: int  # further impressions, unless they are the trail of a drag
    sure: bool
    fouls: tuple[str, ...]
    looks_like_letter: bool
    ruling: int | None  # the ruling on this drawing, if it has one
    has_new_ink: bool  # since that ruling
    is_left_over: bool  # it lay there, just so, before this turn began

    @classmethod
    def from_facts(cls, facts: Facts, rulings: int) -> "SeenSheet":
        still_stands = facts["ruling"] in range(rulings)  # it may have been undone since
        return cls(
            facts["drawing"],
            int(facts["least_count"]),
            int(facts.get("maybe_dragged", 0)),
            facts["sure"],
            tuple(facts["fouls"]),
            facts["letter"],
            facts["ruling"] if still_stands else None,
            facts["new_ink"],
            facts["left_over"],
        )

    @property
    def count(self) -> int:
        return len(self.drawing["marks"])

    @property
    def corners(self) -> tuple[Spot, ...]:
        return tuple((x, y) for x, y in self.drawing["corners"])

    @property
    def centre(self) -> Spot:
        xs, ys = zip(*self.corners, strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)


@dataclass(frozen=True)
class Ruling:
    drawing: Facts
    standing: Standing = Standing.IN_PLAY
    overruled: frozenset[str] = frozenset()
    charged: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Sheets:
    seen: tuple[SeenSheet, ...] = ()
    rulings: tuple[Ruling, ...] = ()

    def see(self, sheets: list[Facts]) -> "Sheets":
        seen = tuple(SeenSheet.from_facts(facts, len(self.rulings)) for facts in sheets)
        after = replace(self, seen=seen)
        for place, sheet in after.in_play.items():
            if sheet.is_left_over:
                after = after.set_standing(place, Standing.RETIRED)
        return after

    def ruling_on(self, sheet: SeenSheet) -> Ruling:
        """New ink brings a retired sheet back and ends an overrule. Void and charged stay so."""
        if sheet.ruling is None:
            return Ruling(sheet.drawing)
        ruling = self.rulings[sheet.ruling]
        if not sheet.has_new_ink:
            return ruling
        if ruling.standing is Standing.RETIRED:
            return Ruling(sheet.drawing)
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
        fouls += [*sheet.fouls, LETTER] if sheet.looks_like_letter else sheet.fouls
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

    def _rule(self, place: int, ruling: Ruling) -> "Sheets":
        sheet = self.seen[place]
        number = len(self.rulings) if sheet.ruling is None else sheet.ruling
        sheet = replace(sheet, ruling=number, has_new_ink=False)
        return Sheets(
            (*self.seen[:place], sheet, *self.seen[place + 1 :]),
            (*self.rulings[:number], ruling, *self.rulings[number + 1 :]),
        )
