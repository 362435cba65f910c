"""The reading of ink alone, on close-ups whose corners are given.

It shows whether the probabilities mean what they say, and what each special case is worth.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks.running import Options, over_seeds
from samples.sheet_labels import SheetLabel
from training.ink.cases import taught_by
from training.ink.close_ups import close_ups
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.reading import read_ink
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit
from vision.sheets.paper.found import Paper
from vision.sheets.results import Sheet, SheetFoul

_AS_IT_IS = "as it is"
# For each special case, the function in `vision.sheets.ink` and what stands in for it.
_ABLATIONS: dict[str, tuple[str, Callable[..., object]]] = {
    "without repairs": ("search._repair", lambda fit, *_: fit),
    "without preferring own inks": ("search._prefer_own_inks", lambda fit, *_: fit),
    "without bars side by side": ("search._as_two_bars", lambda *_: []),
    "without merging twins": ("search._has_twin", lambda *_: False),
    "without shadows' edges": ("patch._shading", lambda *_: None),
}
_TAG_OF = {
    SheetFoul.WRONG_INK: "wrong-ink",
    SheetFoul.SMEAR: "smear",
    SheetFoul.FOREIGN_MARK: "pen",
}
_BINS = (0, 0.05, 0.3, 0.6, 0.85, 0.97, 1.001)
_MOST_ERROR = 0.05  # the expected calibration error
_PLOT_PX, _MARGIN_PX = 300, 50
_BLACK, _GREY, _BLUE = (0, 0, 0), (190, 190, 190), (170, 90, 20)

Result = tuple[str, SheetLabel, Sheet]  # the ablation, the truth and the reading
Forecast = tuple[float, bool]  # a probability, and whether it came true


def run(options: Options) -> bool:
    seeds = options.seeds(20)
    results = [each for kit in over_seeds(read_kit, seeds, options, "kit") for each in kit]
    print(f"Close-ups of {len(seeds)} rendered kits, {options.describe(seeds)}")
    return report(results, options.out / "calibration.png")


def report(results: Sequence[Result], plot: Path) -> bool:
    print(f"{'':30}sheets  miscounted  accused  unsure")
    for name in (_AS_IT_IS, *_ABLATIONS):
        rows = [_faults(label, sheet) for ablation, label, sheet in results if ablation == name]
        print(f"{name:30}{len(rows):6}" + "".join(f"{n:10}" for n in np.sum(rows, axis=0)))
    plain = [(label, sheet) for ablation, label, sheet in results if ablation == _AS_IT_IS]
    forecasts = {
        "The count is exact": [
            (sheet.count_probability, sheet.count == len(label["impressions"]))
            for label, sheet in plain
            if "stacked" not in label["tags"]
        ],
        "There is that foul": [
            (p, _TAG_OF[foul] in label["tags"])
            for label, sheet in plain
            for foul, p in sheet.foul_probabilities
        ],
    }
    errors = {name: _calibration_error(each) for name, each in forecasts.items()}
    for name, error in errors.items():
        print(f"{name}: calibration error {error:.1%} (at most {_MOST_ERROR:.0%})")
    cv2.imwrite(str(plot), np.hstack([_plot(*each) for each in forecasts.items()]))
    print(f"The plot: {plot}")
    return max(errors.values()) <= _MOST_ERROR


def read_kit(seed: int) -> list[Result]:
    teaching, *photos = close_ups(seed, is_hard=False)
    if not (kit := taught_by(teaching)):
        return []
    results = []
    for photo in photos:
        paper, scan = Paper(photo.corners, photo.aspect), photo.scan()
        results.append((_AS_IT_IS, photo.label, _read(paper, scan, kit)))
        for name, (function, stand_in) in _ABLATIONS.items():
            with patch(f"vision.sheets.ink.{function}", stand_in):
                results.append((name, photo.label, _read(paper, scan, kit)))
    return results


def _read(paper: Paper, scan: Scan, kit: Kit) -> Sheet:
    (reading,) = read_ink([scan], kit)
    return to_sheet(paper, Judgement.of(reading, kit), kit)


def _faults(label: SheetLabel, sheet: Sheet) -> tuple[bool, bool, bool]:
    count, is_decidable = len(label["impressions"]), "stacked" not in label["tags"]
    false_ink = SheetFoul.WRONG_INK in sheet.fouls and "wrong-ink" not in label["tags"]
    accused = sheet.least_count > count or false_ink
    return is_decidable and sheet.count != count, accused, is_decidable and not sheet.sure


def _binned(forecasts: Sequence[Forecast]) -> Iterator[tuple[float, float, int]]:
    """For each bin that has any: the mean probability, the share that came true, and how many."""
    said, happened = np.array(forecasts).T
    bins = np.digitize(said, _BINS)
    for inside in (bins == each for each in np.unique(bins)):
        yield float(said[inside].mean()), float(happened[inside].mean()), int(inside.sum())


def _calibration_error(forecasts: Sequence[Forecast]) -> float:
    return sum(abs(said - true) * n for said, true, n in _binned(forecasts)) / len(forecasts)


def _plot(title: str, forecasts: Sequence[Forecast]) -> np.ndarray:
    """A reliability diagram. Each point is labelled with its number of cases."""
    picture = np.full((_PLOT_PX + 2 * _MARGIN_PX,) * 2 + (3,), 255, np.uint8)

    def at(said: float, true: float) -> tuple[int, int]:
        return round(_MARGIN_PX + said * _PLOT_PX), round(_MARGIN_PX + (1 - true) * _PLOT_PX)

    def write(text: str, x: float, y: float) -> None:
        cv2.putText(picture, text, at(x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, _BLACK, 1, cv2.LINE_AA)

    cv2.rectangle(picture, at(0, 0), at(1, 1), _GREY)
    cv2.line(picture, at(0, 0), at(1, 1), _GREY, 1, cv2.LINE_AA)
    write(f"{title}: how often it was so", 0, 1.08)
    write("the probability that Umpi gave", 0.15, -0.13)
    for tick in (0, 0.5, 1):
        write(f"{tick:g}", tick - 0.02, -0.06)
        write(f"{tick:g}", -0.1, tick - 0.01)
    for said, true, count in _binned(forecasts):
        cv2.circle(picture, at(said, true), 4, _BLUE, cv2.FILLED, cv2.LINE_AA)
        write(str(count), said + 0.02, true + 0.01)
    return picture
