"""Count yes-or-no observations by name, and hold their rates against targets."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

_Z = 1.96  # 95% of a normal distribution lies within so many standard deviations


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
        self._groups: dict[str, list[tuple[int, int]]] = defaultdict(list)  # hits and total

    def add(self, notes: Iterable[Note]) -> None:
        """One call takes the notes that may go wrong together, such as a kit's or a game's."""
        hits, totals = Counter[str](), Counter[str]()
        for note in notes:
            hits[note.measure] += note.happened
            totals[note.measure] += 1
        self.hits.update(hits)
        self.totals.update(totals)
        for measure, total in totals.items():
            self._groups[measure].append((hits[measure], total))

    def percent(self, measure: str) -> float:
        return 100 * self.hits[measure] / self.totals[measure]

    def interval(self, measure: str) -> tuple[float, float]:
        """Wilson's 95% interval in percent, widened by as much as the groups differ."""
        n: float = self.totals[measure]
        rate = self.hits[measure] / n
        variance = sum((hits - rate * total) ** 2 for hits, total in self._groups[measure]) / n**2
        if variance:
            n = min(n, rate * (1 - rate) / variance)
        middle = rate + _Z**2 / (2 * n)
        reach = _Z * math.sqrt(rate * (1 - rate) / n + (_Z / (2 * n)) ** 2)
        scale = 100 / (1 + _Z**2 / n)
        return scale * max(0, middle - reach), scale * (middle + reach)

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
    rows = [f"{'':<44}" + "".join(f"{reader:<48}" for reader in tallies)]
    for measure in sorted(measures, key=lambda name: ("[" in name and name not in judged, name)):
        cells = (_cell(tallies[reader], measure, targets.get(reader, {})) for reader in tallies)
        rows.append(f"{measure:<44}" + "".join(f"{cell:<48}" for cell in cells))
    return "\n".join(row.rstrip() for row in rows)


def _cell(tally: Tally, measure: str, targets: Mapping[str, Target]) -> str:
    if not tally.totals[measure]:
        return ""
    fraction = f"{tally.hits[measure]}/{tally.totals[measure]}"
    verdict = " SHORT" if measure in tally.short_of(targets) else ""
    interval = "({:.1f}-{:.1f})".format(*tally.interval(measure))
    rate = f"{tally.percent(measure):5.1f}% {interval:<12} {fraction:>11}"
    return f"{rate} {targets.get(measure, '')}{verdict}"
