"""Print the tipping arithmetic as Markdown. Fail if any build of the stand tips too easily."""

import json
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from openscad import CAMERAS, PIS, export

NEWTONS_PER_GRAM = 0.00981
LEAST_TILT_DEGREES = 25  # our choice: far more than a jolted or lifted table gives
LEAST_PUSH_N = 3  # our choice: a sleeve that brushes the boom


class Load(NamedTuple):
    name: str
    grams: float
    y_mm: float  # from the lens axis, towards the mast
    z_mm: float


@dataclass(frozen=True)
class Stand:
    loads: list[Load]
    front_mm: float  # the rubber feet
    back_mm: float
    half_width_mm: float
    top_mm: float

    @property
    def grams(self) -> float:
        return sum(load.grams for load in self.loads)

    @property
    def centre_mm(self) -> tuple[float, float]:
        y = sum(load.grams * load.y_mm for load in self.loads) / self.grams
        z = sum(load.grams * load.z_mm for load in self.loads) / self.grams
        return y, z

    @property
    def lever_mm(self) -> float:
        """From the centre of mass to the nearest edge that the stand could tip over."""
        y, _ = self.centre_mm
        return min(y - self.front_mm, self.back_mm - y, self.half_width_mm)

    @property
    def moment_nm(self) -> float:
        return self.grams * NEWTONS_PER_GRAM * self.lever_mm / 1000

    @property
    def push_n(self) -> float:
        return self.moment_nm / (self.top_mm / 1000)

    @property
    def tilt_degrees(self) -> float:
        return math.degrees(math.atan2(self.lever_mm, self.centre_mm[1]))


def modelled(camera: str, pi: str) -> Stand:
    echo = export("balance", "echo", camera=camera, pi=pi).decode()
    loads, support, top_mm = json.loads(echo.removeprefix("ECHO: "))
    return Stand([Load(*load) for load in loads], *support, top_mm)


def page(name: str, stand: Stand) -> str:
    y, z = stand.centre_mm
    bare = replace(stand, loads=[load for load in stand.loads if load.name != "Weights"])
    rows = "\n".join(f"| {n} | {g:.0f} | {y:.0f} | {z:.0f} |" for n, g, y, z in stand.loads)
    pull_n = stand.grams * NEWTONS_PER_GRAM * (y - stand.front_mm) / stand.front_mm
    return f"""\
# Will the stand tip?

`make -C hardware` writes this page from `models/stand.scad`. The masses are computed or estimated,
not weighed. It shows the least stable of all the builds: {name}.

| Part | Mass (g) | From the lens axis (mm) | Above the table (mm) |
|---|---:|---:|---:|
{rows}
| **Whole stand, and its centre of mass** | **{stand.grams:.0f}** | **{y:.0f}** | **{z:.0f}** |

The rubber feet are {stand.front_mm:.0f} and {stand.back_mm:.0f} mm from the lens axis, and \
{stand.half_width_mm:.0f} mm to each side.
The nearest of these edges is {stand.lever_mm:.0f} mm from the centre of mass.

| | Arithmetic | Result | Without the weights |
|---|---|---:|---:|
| Moment that holds it up | {stand.grams / 1000:.2f} kg × 9.81 × {stand.lever_mm / 1000:.3f} m \
| {stand.moment_nm:.1f} N·m | {bare.moment_nm:.1f} N·m |
| Level push at the boom that lifts an edge | {stand.moment_nm:.1f} N·m ÷ \
{stand.top_mm / 1000:.2f} m | {stand.push_n:.1f} N | {bare.push_n:.1f} N |
| Tilt beyond which it falls | atan({stand.lever_mm:.0f} ÷ {z:.0f}) \
| {stand.tilt_degrees:.0f}° | {bare.tilt_degrees:.0f}° |

The check fails under {LEAST_PUSH_N} N or {LEAST_TILT_DEGREES}°.
With the weights screwed on, a light knock rocks the stand and it settles again.
But a pull of {pull_n:.0f} N down on the camera, about {pull_n / 9.81:.1f} kg, lifts the back edge:
**a child who pulls on the boom will bring it down.**
With small children, or in a café, clamp the base to the table."""


def main() -> None:
    stands = {f"camera {c}, `PI={pi}`": modelled(c, pi) for c in CAMERAS for pi in PIS}
    for name, stand in stands.items():
        if stand.push_n < LEAST_PUSH_N or stand.tilt_degrees < LEAST_TILT_DEGREES:
            raise SystemExit(f"{name} tips at {stand.push_n:.1f} N or {stand.tilt_degrees:.0f}°")
    print(page(*min(stands.items(), key=lambda named: named[1].push_n)))


if __name__ == "__main__":
    main()
