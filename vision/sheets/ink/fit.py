"""The least-squares fit of several impressions to a patch, and how well each of them fits.

Each impression lets a share of the light through, and where they overlap the shares multiply.
Costs and prices are sums of squared absorbance over the patch's pixels.
"""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from vision.caching import once_while_alive
from vision.sheets.ink.impression import PARAMETERS, FittedImpression
from vision.sheets.ink.patch import Patch, without_shading
from vision.types import Array

_PRICE_PER_PX = 0.005  # an impression a twelfth as dark as firm ink is just worth this
_LEAST_PRICED_PX = 100
_GRAIN_PX = 9  # pixels' worth of the ink's own mottling that a needless impression can soak up
_FIRM_INK = 0.6  # absorbance. On a sheet whose boldest ink is paler, prices are lower
_MOST_FREE = 5  # impressions that are refined together


class Fit:
    """Some impressions, and how well they explain a patch. It is never changed once made."""

    def __init__(self, patch: Patch, impressions: tuple[FittedImpression, ...] = ()) -> None:
        self.patch, self.impressions = patch, impressions
        lights = [each.light for each in impressions]
        self.light: Array = reduce(np.multiply, lights) if lights else np.ones_like(patch.light)
        # 3 x N, positive where there is more ink than the impressions account for.
        self.residual = without_shading(self.light - patch.light, patch.shading)
        strain = sum(each.strain for each in impressions)
        self.cost = float(np.vdot(self.residual, self.residual)) + strain

    def plus(self, impression: FittedImpression) -> "Fit":
        return Fit(self.patch, (*self.impressions, impression))

    def without(self, *gone: FittedImpression) -> "Fit":
        return Fit(self.patch, tuple(each for each in self.impressions if each not in gone))

    def touching(self, impression: FittedImpression, least_share: float = 0.04) -> list[int]:
        """The positions of the few impressions that overlap one most, itself included."""
        shares = [
            float(impression.cover @ other.cover) / (min(impression.area, other.area) + 1)
            for other in self.impressions
        ]
        most = sorted(range(len(shares)), key=lambda index: -shares[index])[:_MOST_FREE]
        return [index for index in most if shares[index] > least_share]

    def refined(self, free: Sequence[int], steps: int, enough: float) -> "Fit":
        """Levenberg-Marquardt on the `free` impressions, until a step gains less than `enough`."""
        fit, damping = self, 0.01
        for _ in range(steps if free else 0):
            curvature, downhill = fit._normal_equations(free)
            diagonal = curvature.diagonal().copy()
            for _attempt in range(2):
                np.fill_diagonal(curvature, (1 + damping) * diagonal + 0.02)
                changes = cv2.solve(curvature, downhill[:, None], flags=cv2.DECOMP_CHOLESKY)[1]
                moved = list(fit.impressions)
                for index, change in zip(free, changes.reshape(-1, PARAMETERS), strict=True):
                    moved[index] = moved[index].moved(change)
                trial = Fit(self.patch, tuple(moved))
                if trial.cost < fit.cost:
                    break
                damping = 0.5 + damping
            gain = fit.cost - trial.cost
            fit, damping = trial if gain > 0 else fit, damping / 3
            if gain < enough:
                break
        return fit

    def _normal_equations(self, free: Sequence[int]) -> tuple[Array, Array]:
        moving = [self.impressions[index] for index in free]
        pixels = np.flatnonzero(reduce(np.add, [each.cover for each in moving]) > 0.04)
        light = self.light.take(pixels, axis=1)
        slopes = np.zeros((len(moving), PARAMETERS, 3, len(pixels)), np.float32)
        for each, own in zip(moving, slopes, strict=True):
            each.write_slopes(pixels, light, own)
        if self.patch.shading is not None:
            slopes = without_shading(slopes, self.patch.shading.take(pixels, axis=1))
        jacobian = slopes.reshape(len(moving) * PARAMETERS, -1)
        stiffness = np.concatenate([each.stiffness for each in moving])
        values = np.concatenate([each.values for each in moving])
        downhill = -(jacobian @ self.residual.take(pixels, axis=1).ravel()) - stiffness * values
        return jacobian @ jacobian.T + np.diag(stiffness), downhill


def price(fit: Fit, impression: FittedImpression) -> float:
    """What an impression must gain to be kept: more where the ink is mottled or its size free."""
    area = impression.area
    roughness = float(np.vdot(fit.residual * impression.cover, fit.residual)) / (area + 1)
    contrast = min(1.0, fit.patch.scan.boldest / _FIRM_INK) ** 2
    for_its_area = _PRICE_PER_PX * contrast * max(area, _LEAST_PRICED_PX)
    return (1 + 4 * impression.slack) * (for_its_area + _GRAIN_PX * roughness)


def worth(fit: Fit, impression: FittedImpression) -> float:
    """How many times its price an impression gains."""
    return (doing_without(fit, impression).cost - fit.cost) / price(fit, impression)


@once_while_alive
def doing_without(fit: Fit, impression: FittedImpression) -> Fit:
    """The fit without an impression, once its neighbours have moved to stand in for it."""
    rest = fit.without(impression)
    if rest.touching(impression, least_share=0.3):
        return rest.refined(rest.touching(impression), 5, enough=0.2 * price(fit, impression))
    return rest


def surplus_of(fit: Fit, darkening: Array) -> tuple[Array, Array]:
    """For an ink that would darken each pixel so (3 x N): how much more of it each pixel wants,
    times how well it shows there; and how well it shows there. Both have N values."""
    shown = without_shading(darkening, fit.patch.shading)
    return np.einsum("cn,cn->n", shown, fit.residual), np.einsum("cn,cn->n", shown, shown)


@once_while_alive
def edge_support(fit: Fit, impression: FittedImpression) -> float:
    """The share of an impression's outline along which the ink really steps up as modelled.

    It is near 1 for a real one, however faint, and low for one that only fills an odd blot.
    """
    patch = fit.patch
    wanted, shows = surplus_of(fit, fit.light / impression.light * impression.colour[:, None])
    planes = cv2.merge([patch.image(impression.amount), patch.image(wanted / (shows + 1e-3))])
    across, down = cv2.Sobel(planes, -1, 1, 0), cv2.Sobel(planes, -1, 0, 1)
    trusted = patch.image(shows) * cv2.erode(patch.on_paper, np.ones((3, 3), np.uint8))
    energy = (across[..., 0] ** 2 + down[..., 0] ** 2) * trusted
    excess = (across[..., 0] * across[..., 1] + down[..., 0] * down[..., 1]) * trusted
    # Pooled over a few pixels, so that the ink's grain averages out.
    on_edge = patch.used[abs(impression.cover - 0.5) < 0.4]
    expected, extra = (cv2.GaussianBlur(p, (7, 7), 1.5).take(on_edge) for p in (energy, excess))
    met = 1 + extra / (expected + 1e-6)  # the step that is seen, over the step that is expected
    weight = np.sqrt(np.sqrt(energy.take(on_edge)))
    return float(weight @ np.clip((met - 0.3) / 0.45, 0, 1) / (weight.sum() + 1e-6))
