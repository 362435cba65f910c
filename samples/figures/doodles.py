"""Figures that mean nothing: random, half made, or a character spoilt by another shape.

Nothing stops one of them from being a character by chance, as two bars that cross are an X.
"""

from collections.abc import Iterator, Sequence
from random import Random

from companion.simulator.scenes.figures.forms import COMPACT, Form, Kind, turn_of
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm
from companion.simulator.scenes.figures.pictures import mirrored

PIECES_IN_PLAY = 7
CIRCLE_RADIUS = 2.4  # in piece lengths, which leaves about a piece's length between neighbours


def scatter(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Anywhere on a sheet about four shapes wide."""
    forms = _pick(kit, count, rng)
    half = rng.uniform(0.7, 1.6) * sum(form.width for form in forms) / count
    return [
        PlacedForm(
            form, complex(rng.uniform(-half, half), rng.uniform(-half, half)), _any_turn(rng)
        )
        for form in forms
    ]


def heap(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Each shape against or on an earlier one, at any angle."""
    first, *others = _pick(kit, count, rng)
    figure = [PlacedForm(first, 0, _any_turn(rng))]
    for form in others:
        figure.append(_against(rng.choice(figure), form, rng))
    return figure


def ornament(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Shapes set squarely on each other's ends and sides, often in mirrored pairs."""
    first, *others = _pick(kit, count, rng)
    figure = [PlacedForm(first, 0, turn_of(rng.choice([0, 90, 180])))]
    symmetric = rng.random() < 0.6
    while others:
        added = _squarely_on(rng.choice(figure), others.pop(), rng)
        figure.append(added)
        if symmetric and others and abs(added.at.real) > 0.1 * added.form.width:
            other = others.pop()
            twin = mirrored(added)
            figure.append(twin if kit.reusable else PlacedForm(other, twin.at, twin.turn))
    return figure


def chain(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Unlike shapes one after another, straight on or round a corner."""
    first, *others = _pick(FormKit(kit.forms, reusable=False), 2, rng) + _pick(kit, count - 2, rng)
    figure, onward = [PlacedForm(first, 0, 1j ** rng.randrange(4))], 1 + 0j
    for form in rng.sample(others, len(others)):
        onward *= turn_of(rng.choice([0, 0, rng.uniform(-110, 110)]))
        last = figure[-1]
        new = PlacedForm(form, last.at, onward if form.kind is Kind.BAR else onward * 1j)
        figure.append(new.moved(onward * (last.reach(onward) + new.reach(-onward)) * 0.95))
    return figure


def rays(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Shapes that fan out from the first, all round it or to one side."""
    forms = _pick(kit, count, rng)
    if kit.reusable:
        forms[1:] = [forms[1]] * (count - 1)
    hub = PlacedForm(forms[0], 0)
    step = rng.choice([360 / (count - 1), rng.uniform(20, 300 / count)])
    depth = rng.uniform(0.6, 1.1)
    figure = [hub]
    for number, form in enumerate(forms[1:]):
        outward = turn_of(90 + step * (number - (count - 2) / 2))
        at = outward * (hub.reach(outward) + form.width / 2) * depth
        figure.append(PlacedForm(form, at, outward if form.kind is Kind.BAR else outward * 1j))
    return figure


def hatching(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """Shapes side by side and nearly parallel, like rain or chips."""
    lean, fan, stagger = rng.uniform(50, 130), rng.gauss(0, 5), rng.choice([0, 0.3])
    figure, x = [], 0.0
    for number, form in enumerate(_pick(kit, count, rng)):
        at = complex(x, rng.gauss(0, stagger) * form.width)
        figure.append(PlacedForm(form, at, turn_of(lean + fan * number)))
        x += form.height + rng.uniform(0.05, 0.35) * form.width
    return figure


def enclosure(kit: FormKit, count: int, rng: Random) -> list[PlacedForm]:
    """A triangle, a frame or a lozenge: too few sides to be an O."""
    figure, corner, lean = [], 0j, rng.choice([0, rng.uniform(-35, 35)])
    sides = 3 if count <= 3 else 4
    for number, form in enumerate(_pick(kit, sides, rng)):
        along = turn_of(360 * number / sides + (lean if sides == 4 and number % 2 else 0))
        length = form.width - form.height * rng.random()
        figure.append(PlacedForm(form, corner + along * length / 2, along))
        corner += along * length
    return figure


def spoilt(character: Sequence[PlacedForm], kit: FormKit, rng: Random) -> list[PlacedForm] | None:
    """A character with a shape added, or a triangle for a stroke, as a head turns Y into a man."""
    used = set() if kit.reusable else {placed.form for placed in character}
    spare = [form for form in kit.forms if form not in used]
    bars = [placed for placed in character if placed.form.kind is Kind.BAR]
    if not spare or len(bars) < len(character) - 1:
        return None
    form, host = rng.choice(spare), rng.choice(character)
    if form.kind not in COMPACT and len(character) < 3:
        return None  # a third stroke too often makes another character
    if form.kind is Kind.TRIANGLE and rng.random() < 0.4:
        swapped = PlacedForm(form, host.at, host.turn * 1j ** rng.randrange(4))
        return [swapped if placed is host else placed for placed in character]
    return [*character, rng.choice([_against, _squarely_on, _squarely_on])(host, form, rng)]


def opening_circle(kit: FormKit, rng: Random) -> list[PlacedForm]:
    """Seven of the kit's pieces, as a game of Shape it begins."""
    forms = rng.sample(kit.forms, PIECES_IN_PLAY)
    radius = CIRCLE_RADIUS * sum(form.width for form in forms) / len(forms)
    return [
        PlacedForm(form, radius * turn_of(360 * seat / len(forms)), _any_turn(rng))
        for seat, form in enumerate(forms)
    ]


def aimless_game(kit: FormKit, moves: int, rng: Random) -> Iterator[list[PlacedForm]]:
    """The table after each move, when pieces are mostly brought to those already moved."""
    table = opening_circle(kit, rng)
    radius = abs(table[0].at)
    moved: set[int] = set()
    for _ in range(moves):
        mover = rng.randrange(len(table))
        form, hosts = table[mover].form, sorted(moved - {mover})
        if hosts and rng.random() < 0.85:
            table[mover] = rng.choice([_against, _squarely_on])(table[rng.choice(hosts)], form, rng)
        else:
            at = _any_turn(rng) * radius * rng.uniform(0, 1 if hosts else 0.3)
            table[mover] = PlacedForm(form, at, _any_turn(rng))
        moved.add(mover)
        yield list(table)


def only_strokes(kit: FormKit) -> FormKit:
    """Without its compact shapes."""
    return FormKit(tuple(form for form in kit.forms if form.kind not in COMPACT), kit.reusable)


def _pick(kit: FormKit, count: int, rng: Random) -> list[Form]:
    if not kit.reusable:
        return rng.sample(kit.forms, min(count, len(kit.forms)))
    # A player favours one or two of the stamps.
    return rng.choices(kit.forms, [rng.uniform(0.2, 1) ** 2 for _ in kit.forms], k=count)


def _any_turn(rng: Random) -> complex:
    return turn_of(rng.uniform(0, 360))


def _against(host: PlacedForm, form: Form, rng: Random) -> PlacedForm:
    outward, new = _any_turn(rng), PlacedForm(form, host.at, _any_turn(rng))
    return new.moved(outward * (host.reach(outward) + new.reach(-outward)) * rng.uniform(0.3, 1.05))


def _squarely_on(host: PlacedForm, form: Form, rng: Random) -> PlacedForm:
    side = rng.choice([1, -1, 1j, -1j])
    across = rng.choice([0, 0, -0.8, 0.8]) * side * 1j + side
    foot = host.point(complex(across.real * host.form.width, across.imag * host.form.height) / 2)
    outward = host.turn * side * turn_of(rng.choice([0, 0, 0, 0, -45, -25, 25, 45]))
    new = PlacedForm(form, foot, outward * 1j ** rng.randrange(4))
    return new.moved(outward * new.reach(-outward) * rng.uniform(0.6, 1.1))
