"""Random drawings, stamped the way players stamp: clustered, in rows, and a little carelessly."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from companion.simulator.scenes import figures
from companion.simulator.scenes.generate.surroundings import new_seed, pick
from companion.simulator.scenes.geometry import Point, Pose, polar, polygon
from companion.simulator.scenes.inking import Mark, Pressing
from companion.simulator.scenes.kit import INKS, STAMPS, StampKit, StampName
from companion.simulator.scenes.sheets import PaperSheet

_COUNTS = {0: 2, 1: 10, 2: 14, 3: 20, 4: 20, 5: 21, 6: 7, 7: 4, 8: 1, 10: 1}
_PENS = ((120, 50, 35), (45, 42, 42), (125, 122, 120))  # blue ballpoint, black, pencil
FOUL_ODDS = {"wrong-ink": 0.05, "smear": 0.035, "pen": 0.035}


def pressed(rng: Random, stamp: StampName, pose: Pose) -> Pressing:
    """An impression from a freshly inked stamp."""
    fade = rng.uniform(0.3, 0.55) if rng.random() < 0.12 else rng.uniform(0, 0.25)
    strength, rocked = rng.uniform(0.78, 1.15), rng.random() < 0.05
    return Pressing(stamp, pose, strength=strength, fade=fade, seed=new_seed(rng), rocked=rocked)


def slid(rng: Random, impression: Pressing, length_mm: float) -> Pressing:
    """The same impression from a stamp that then slid, never straight off the paper.

    Its trail is anything from as bold and even as the impression to a few dry streaks.
    """
    inwards = math.degrees(math.atan2(-impression.pose.y, -impression.pose.x))
    heading = inwards + rng.uniform(-100, 100)
    if impression.stamp == "rectangle" and rng.random() < 0.3:  # along the bar
        along = impression.pose.angle + rng.gauss(0, 6)
        heading = along if math.cos(math.radians(along - inwards)) > 0 else along + 180
    dryness = rng.random()
    return replace(
        impression,
        drag=polar(length_mm, heading),
        trail=rng.uniform(0.6, 1.1),
        drying=0.2 + 0.75 * dryness,
        streaks=rng.uniform(0.04, 0.14) + 0.3 * dryness * rng.random(),
    )


def random_drawing(rng: Random, kit: StampKit, count: int | None = None) -> PaperSheet:
    """A fair sheet at the table's origin, with the blemishes of real play."""
    count = pick(rng, _COUNTS) if count is None else count
    return blemished(rng, PaperSheet(kit, impressions=_cluster(rng, kit, count)))


def random_figure(rng: Random, kit: StampKit, lettered: bool, most: int = 5) -> PaperSheet | None:
    """An honest picture or a character, if one of at most `most` impressions fits the paper."""
    stamps = figures.stamp_kit(*(kit.outline(stamp) for stamp in STAMPS))
    draw = figures.character if lettered else figures.honest_picture
    figure = draw(stamps, rng, most=most, sloppiness=rng.uniform(0.2, 0.9))
    if figure is None:
        return None
    whole = Pose(*_spot(rng, kit, 0.15), rng.choice((0, 0, 90, 180, 270)) + rng.gauss(0, 6))
    outlines = whole.apply(np.vstack([placed.contours()[0] for placed in figure.placements]))
    if (np.abs(outlines) > np.divide(kit.paper.size_mm, 2) + 2).any():
        return None
    impressions = tuple(
        pressed(rng, STAMPS[placed.index], whole.carrying(Pose(placed.x, placed.y, placed.angle)))
        for placed in figure.placements
    )
    glyph = figure.name if lettered else None
    return blemished(
        rng, PaperSheet(kit, impressions=impressions, subject=figure.name, glyph=glyph)
    )


def copied(rng: Random, sheet: PaperSheet, error_mm: float) -> PaperSheet:
    """Stamped again by hand, with that standard deviation for all of it and for each stamp."""
    shift = Pose(rng.gauss(0, error_mm), rng.gauss(0, error_mm), rng.gauss(0, error_mm))
    impressions = tuple(
        pressed(
            rng,
            each.stamp,
            shift.carrying(each.pose).shifted(*(rng.gauss(0, error_mm) for _ in range(3))),
        )
        for each in sheet.impressions
    )
    return PaperSheet(sheet.kit, impressions=impressions, subject=sheet.subject, glyph=None)


def blemished(rng: Random, sheet: PaperSheet) -> PaperSheet:
    """Add what is no foul: faint, wet and slipped impressions, specks, fingerprints, folds."""
    kit, impressions, marks = sheet.kit, list(sheet.impressions), []
    wet = rng.random() < 0.05
    for index, impression in enumerate(impressions):
        again = index > 0 and impressions[index - 1].stamp == impression.stamp
        strength = rng.uniform(0.35, 0.6) if again and rng.random() < 0.11 else impression.strength
        impressions[index] = replace(impression, strength=strength, wet=wet and strength > 0.7)
    if impressions and rng.random() < 0.07:
        index = rng.randrange(len(impressions))
        impressions[index] = slid(rng, impressions[index], rng.uniform(1.5, 7))
    for _ in range(rng.randint(1, 6) if rng.random() < 0.25 else 0):
        spot = _spot(rng, kit, 0.95)
        marks.append(Mark("speck", (spot,), rng.choice(kit.inks), rng.uniform(0.2, 1.1)))
    if rng.random() < 0.1:
        spot, width = _spot(rng, kit, 0.9), rng.uniform(8, 13)
        marks.append(Mark("fingerprint", (spot,), rng.choice(kit.inks), width, new_seed(rng)))
    if rng.random() < 0.02:
        for each in _cluster(rng, kit, rng.randint(1, 4)):
            outline, ink = polygon(each.pose.apply(kit.outline(each.stamp))), kit.colour(each.ink)
            marks.append(Mark("show-through", outline, ink, rng.uniform(0.3, 0.9), each.seed))
    crease = Pose(*_spot(rng, kit, 0.6), rng.uniform(0, 180))
    folds = tuple(Pose(*_spot(rng, kit, 0.05), turn + rng.gauss(0, 1)) for turn in (0, 90))
    return replace(
        sheet,
        impressions=tuple(impressions),
        marks=tuple(marks),
        creases=pick(rng, {(): 91, (crease,): 5, folds[:1]: 2, folds: 2}),
        height_mm=rng.uniform(0.4, 1.2),
    )


def with_foul(rng: Random, sheet: PaperSheet, foul: str) -> PaperSheet:
    """Plant one of `FOUL_ODDS` on a sheet that bears at least one impression."""
    kit, impressions = sheet.kit, list(sheet.impressions)
    index = rng.randrange(len(impressions))
    chosen = replace(impressions[index], strength=rng.uniform(0.85, 1.1))
    sheet = replace(sheet, glyph="?")  # a foul can make or mar a letter
    if foul == "pen":
        return replace(sheet, marks=(*sheet.marks, _pen_stroke(rng, kit, chosen.pose)))
    if foul == "wrong-ink":
        ink = rng.choice([ink for ink in INKS if ink != chosen.ink])
        impressions[index] = replace(chosen, wrong_ink=ink)
    else:
        impressions[index] = slid(rng, chosen, max(10, kit.circle_mm * rng.uniform(0.5, 1.6)))
    return replace(sheet, impressions=tuple(impressions))


def teaching_sheet(rng: Random, kit: StampKit) -> PaperSheet:
    """Each stamp once, apart."""
    quarters = np.multiply(kit.paper.outline, 0.45) + np.array([rng.uniform(-2, 2)] * 2)
    impressions = (
        replace(pressed(rng, stamp, Pose(x, y, rng.gauss(0, 12))), fade=rng.uniform(0, 0.2))
        for stamp, (x, y) in zip(rng.sample(STAMPS, 4), polygon(quarters), strict=True)
    )
    return PaperSheet(kit, impressions=tuple(impressions), subject="kit", glyph=None)


def _cluster(rng: Random, kit: StampKit, count: int) -> tuple[Pressing, ...]:
    """Each impression beside or over an earlier one, often carrying on a row."""
    spacing = pick(rng, {(1.05, 1.6): 38, (0.6, 1.3): 47, (0.35, 1): 15})  # 1 is about touching
    over_the_edge = rng.random() < 0.1
    impressions: list[Pressing] = []
    stamp, heading = rng.choice(STAMPS), rng.uniform(0, 360)
    for index in range(count):
        stamp = stamp if rng.random() < 0.3 else rng.choice(STAMPS)
        reach = kit.reach_mm(stamp)
        room = np.divide(kit.paper.size_mm, 2) - reach
        for _ in range(30):
            x, y = _spot(rng, kit, 0.4)
            if impressions:
                in_row = rng.random() < 0.35
                last = impressions[-1] if in_row else rng.choice(impressions)
                heading = heading + rng.gauss(0, 5) if in_row else rng.uniform(0, 360)
                distance = 0.9 * (reach + kit.reach_mm(last.stamp)) * rng.uniform(*spacing)
                x, y = last.pose.shifted(*polar(distance, heading)).point
            crowded = any(math.dist((x, y), other.pose.point) < reach / 2 for other in impressions)
            if abs(x) < room[0] and abs(y) < room[1] and not crowded:
                break
        else:
            x, y = _spot(rng, kit, 0.6)
        if over_the_edge and index == count - 1:
            x = math.copysign(room[0] + reach * rng.uniform(0.45, 1), x)
        angle = rng.choice((0, 90, heading, rng.uniform(0, 360))) + rng.gauss(0, 5)
        impressions.append(pressed(rng, stamp, Pose(float(x), float(y), angle)))
    if count > 1 and rng.random() < 0.02:  # a weak impression, pressed again
        twin = impressions[-2]
        impressions[-1] = pressed(rng, twin.stamp, twin.pose.shifted(rng.gauss(0, 0.4), 0.3))
    return tuple(impressions)


def _spot(rng: Random, kit: StampKit, share: float) -> Point:
    width, height = kit.paper.size_mm
    return width * share * rng.uniform(-0.5, 0.5), height * share * rng.uniform(-0.5, 0.5)


def _pen_stroke(rng: Random, kit: StampKit, start: Pose) -> Mark:
    """A line, an arc or a squiggle, 20 to 50 mm long, that stays on the paper."""
    heading, bend, wiggle = rng.uniform(0, 360), rng.gauss(0, 5), rng.choice((0, 0, 25))
    room = np.divide(kit.paper.size_mm, 2) - 4
    path = [np.clip(np.add(start.point, polar(kit.circle_mm * 0.7, heading)), -room, room)]
    for step in range(rng.randint(20, 50)):
        heading += bend + wiggle * math.sin(step / 2)
        while (np.abs(path[-1] + polar(1, heading)) > room).any():
            heading += 40
        path.append(path[-1] + polar(1, heading))
    return Mark("pen", polygon(path), rng.choice(_PENS), rng.uniform(0.35, 0.8))
