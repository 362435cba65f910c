"""Two or three characters side by side, as in 42 or OK."""

from collections.abc import Sequence
from random import Random

from companion.simulator.scenes.figures.forms import Kind
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm, centred
from companion.simulator.scenes.figures.lettering import Material, letter
from companion.simulator.scenes.figures.skeletons import Skeleton

ATTEMPTS = 6
HEIGHT_RATIO = 1.4  # between the tallest and the shortest: beyond it they are not one word
DISC_HEIGHT_RATIO = 1.8  # there is only one size of circle to stamp
ONE_SHAPE = {
    "O": (Kind.ROUND, Kind.RING),
    "0": (Kind.ROUND, Kind.RING),
    "I": (Kind.BAR,),
    "1": (Kind.BAR,),
}


def side_by_side(
    ways: Sequence[Skeleton], kit: FormKit, rng: Random, most: int = 7
) -> list[PlacedForm] | None:
    """The characters in a row. Beside a built one, a lone disc is an O and a lone bar an I."""
    for _ in range(ATTEMPTS):
        characters = _characters(ways, kit, rng, most)
        if characters and any(len(character) > 1 for character in characters):
            heights = [_reach(c, 1j) + _reach(c, -1j) for c in characters]
            has_disc = any(len(c) == 1 and c[0].form.kind is Kind.ROUND for c in characters)
            if max(heights) < (DISC_HEIGHT_RATIO if has_disc else HEIGHT_RATIO) * min(heights):
                return _spaced(characters, max(heights), rng)
    return None


def _characters(
    ways: Sequence[Skeleton], kit: FormKit, rng: Random, most: int
) -> list[list[PlacedForm]] | None:
    characters = []
    for number, skeleton in enumerate(ways):
        room = most - sum(1 if way.character in ONE_SHAPE else 2 for way in ways[number + 1 :])
        if kinds := ONE_SHAPE.get(skeleton.character):
            forms = [form for form in kit.forms if form.kind in kinds]
            built = [PlacedForm(rng.choice(forms), 0, 1j)] if forms and room else None
        else:
            material = rng.choice([Material.BARS, Material.CURVES])
            built = letter(skeleton, material, kit, rng, room)
            built = built or letter(skeleton, Material.BARS, kit, rng, room)
        if built is None:
            return None
        characters.append(centred(built))
        most -= len(built)
        if not kit.reusable:
            used = {placed.form for placed in built}
            kit = FormKit(tuple(form for form in kit.forms if form not in used), reusable=False)
    return characters


def _spaced(characters: list[list[PlacedForm]], height: float, rng: Random) -> list[PlacedForm]:
    row, left = [], 0.0
    for character in characters:
        shift = complex(left + _reach(character, -1), rng.gauss(0, 0.04 * height))
        row += [placed.moved(shift) for placed in character]
        left = shift.real + _reach(character, 1) + rng.uniform(0.1, 0.45) * height
    return row


def _reach(figure: Sequence[PlacedForm], direction: complex) -> float:
    return max((placed.at / direction).real + placed.reach(direction) for placed in figure)
