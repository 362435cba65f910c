"""Measures what speaks for and against each impression of a fit. Nothing here decides anything."""

import math
from collections.abc import Sequence

import numpy as np

from vision.sheets.ink.fit import Fit, edge_log_odds, edge_support, worth
from vision.sheets.ink.geometry import overlap
from vision.sheets.ink.impression import SIZES, FittedImpression
from vision.sheets.ink.inks import INK_OF, Palette, degrees_between, tint
from vision.sheets.ink.probability import ImpressionEvidence
from vision.sheets.ink.slides import Contest, is_echo, kin_of, log_ratio, on_trail
from vision.sheets.results import Ink, Stamp

NO_SLIDE_RIVAL = -2.0  # see `ImpressionEvidence.slide_advantage`


def evidence_for(
    fit: Fit,
    impression: FittedImpression,
    contests: Sequence[Contest],
    palette: Palette,
    *,
    size_is_known: bool,
) -> ImpressionEvidence:
    patch, cover, area, colour = fit.patch, impression.cover, impression.area, impression.colour
    kin = kin_of(fit, impression)
    own = cover * math.prod((1 - np.minimum(other.amount, 1) for other in kin), start=1)
    clear = cover * ((fit.light / impression.light).min(axis=0) > 0.8)
    neighbours = [fit.impressions[index] for index in fit.touching(impression)]
    edges = {other: edge_support(fit, other) for other in neighbours if other is not impression}
    near_kin = [other for other in neighbours if other in kin]
    kin_ink = max((float(other.colour.sum()) for other in near_kin), default=0.0)
    own_ink = INK_OF[impression.stamp]
    degrees = {ink: degrees_between(colour, palette.colours[ink]) for ink in Ink}
    from_own, from_others = (
        min(90.0, degrees[own_ink]) / 90,
        min(90.0, *(degrees[ink] for ink in Ink if ink is not own_ink)) / 90,
    )
    misfit = float(np.vdot(fit.residual * cover, fit.residual)) / area
    boldness = max(float(colour.max()), 0.02)
    shading = 0.0 if patch.shading is None else float((patch.shading**2).sum(axis=0) @ cover) / area
    advantages = [
        math.asinh(contest.advantage)
        for contest in contests
        for replaced in contest.replaced
        if contest.advantage <= 0 and overlap(replaced.outline, impression.outline) > 0.6
    ]
    return ImpressionEvidence(
        edge=edge_log_odds(edge_support(fit, impression)),
        worst_edge_nearby=edge_log_odds(min(edges.values(), default=1.0)),
        kin_edge=edge_log_odds(max((edges[other] for other in near_kin), default=1.0)),
        worth=math.log(max(1.0, worth(fit, impression))),
        misfit=math.log(0.003 + misfit / boldness**2),
        blob_misfit=math.log(0.003 + fit.cost / (float(((1 - patch.light) ** 2).sum()) + 1e-6)),
        inked=float(own @ np.minimum(patch.pressed + patch.trail, 1) / (own.sum() + 1)),
        on_trail=float(own @ patch.trail / (own.sum() + 1)),
        pressed=float(cover @ patch.pressed) / area,
        on_thing=float(cover @ patch.thing) / area,
        slide_advantage=max([NO_SLIDE_RIVAL, *advantages]),
        has_slid=impression.slide is not None,
        kin_on_trail=max((on_trail(other) for other in near_kin), default=0.0),
        strength=math.log(np.clip(palette.strength(colour), 0.05, 1.5)),
        against_kin=log_ratio(float(colour.sum()), kin_ink) if near_kin else 0.0,
        against_boldest=math.log(min(1.2, boldness / patch.scan.boldest)),
        purity=min(0.6, float(np.linalg.norm(tint(colour))) / boldness),
        from_own_ink=from_own,
        from_other_inks=from_others,
        hue_contrast=math.log((from_own + 0.05) / (from_others + 0.05)),
        visible=min(1.0, area / impression.shape.inked_area),
        clear_of_kin=math.sqrt(float(own.sum()) / area),
        clear=float(clear.sum()) / area,
        most_overlap=max((overlap(impression.outline, o.outline) for o in kin), default=0.0),
        is_echo=any(is_echo(impression, other) for other in kin),
        stretch=float(abs(impression.values[SIZES][:2]).max()) / impression.slack,
        slack=impression.slack,
        size_is_known=size_is_known,
        is_outline=impression.shape.stroke > 0,
        is_bar=impression.stamp is Stamp.RECTANGLE,
        shading=shading,
    )
