"""Count yes-or-no observations by name, and hold their rates against targets."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Note(NamedTuple):
    measure: str
    happened: bool
    sheet: int | None = None  # which of the photo's labelled sheets it is about


@dataclass(frozen=True)
class Target:
    """A floor or a ceiling, in percent."""

    low: float = 0
    high: float = 100

    def __str__(self) -> str:
        return f">= {self.low:g}%" if self.low else f"<= {self.high:g}%"

    def is_missed_by(self, note: Note) -> bool:
        return note.happened != bool(self.low)


class Tally:
    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()

    def add(self, notes: Iterable[Note]) -> None:
        for note in notes:
            self.hits[note.measure] += note.happened
            self.totals[note.measure] += 1

    def percent(self, measure: str) -> float:
        return 100 * self.hits[measure] / self.totals[measure]

    def short_of(self, targets: Mapping[str, Target]) -> list[str]:
        """The measures that miss their targets. One that was never observed is not judged."""
        return [
            measure
            for measure, target in targets.items()
            if self.totals[measure] and not target.low <= self.percent(measure) <= target.high
        ]


def table(tallies: Mapping[str, Tally], targets: Mapping[str, Mapping[str, Target]]) -> str:
    """A column for each reader. The main measures come first, then their break-down by tag."""
    measures = {measure for tally in tallies.values() for measure in tally.totals}
    judged = {measure for wanted in targets.values() for measure in wanted}
    rows = [f"{'':<44}" + "".join(f"{reader:<35}" for reader in tallies)]
    for measure in sorted(measures, key=lambda name: ("[" in name and name not in judged, name)):
        cells = (_cell(tallies[reader], measure, targets.get(reader, {})) for reader in tallies)
        rows.append(f"{measure:<44}" + "".join(f"{cell:<35}" for cell in cells))
    return "\n".join(row.rstrip() for row in rows)


def _cell(tally: Tally, measure: str, targets: Mapping[str, Target]) -> str:
    if not tally.totals[measure]:
        return ""
    fraction = f"{tally.hits[measure]}/{tally.totals[measure]}"
    verdict = " SHORT" if measure in tally.short_of(targets) else ""
    return f"{tally.percent(measure):5.1f}% {fraction:>11} {targets.get(measure, '')}{verdict}"
