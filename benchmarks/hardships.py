"""Shape it on hard tables. Umpi may be right or say that it cannot tell, but never be wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from benchmarks.answers import pair
from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from companion.simulator.scenes.generate import moves
from companion.simulator.scenes.piece_labels import PieceLabel, label_pieces
from companion.simulator.scenes.renderer import Renderer
from samples.games import random_game
from samples.layout_hardships import MISHAPS, SET_UPS
from vision.pieces.tracker import PieceTracker
from vision.table.problems import Problem
from vision.types import Picture

SEEDS = 40
TARGETS = {
    "set-up: learnt": Target(low=80),
    "set-up: wrong without a word": Target(high=5),
    "set-up: hand refused": Target(low=90),
    "mishap: moves exact": Target(low=85),
    "mishap: move or foul invented": Target(high=2),
    "mishap: hand where none is": Target(high=5),
}
_WELL_PLACED = 0.25  # how far off a centroid may be, in sizes


@dataclass(frozen=True)
class Photos:
    """Of one game, by the name of the hardship."""

    empty: Picture
    set_ups: dict[str, tuple[Picture, list[PieceLabel]]]  # "plain" has no hardship
    mishaps: dict[str, tuple[Picture, int]]  # with the id of the one piece that has moved


def run(options: Options) -> bool:
    seeds, tallies = options.seeds(SEEDS), {"taught": Tally(), "untaught": Tally()}
    for notes in over_seeds(_try_seed, seeds, options, "game"):
        for reader, tally in tallies.items():
            tally.add(notes[reader])
    print(f"{len(seeds)} rendered games, {options.describe(seeds)}")
    print(table(tallies, {"taught": TARGETS}))
    return not tallies["taught"].short_of(TARGETS)


def _try_seed(seed: int) -> dict[str, list[Note]]:
    photos = take_photos(seed)
    return {"taught": list(score(photos, photos.empty)), "untaught": list(score(photos, None))}


def take_photos(seed: int) -> Photos:
    rng, renderer, game = Random(f"hardships {seed}"), Renderer(), random_game(seed, photos=1)
    circle = game.photos[0].scene
    photos = Photos(renderer.render(game.empty, 0), {}, {})
    for name, hardship in {"plain": lambda *_: None, **SET_UPS}.items():
        hardship(rng, scene := circle.copy())
        photos.set_ups[name] = renderer.render(scene, 1), label_pieces(scene, scene)
    for name, mishap in MISHAPS.items():
        moved = moves.move(rng, scene := circle.copy(), "apart")
        mishap(rng, scene)
        if moved is not None and all(scene.camera.sees(p.rings[0]) for p in scene.pieces):
            photos.mishaps[name] = renderer.render(scene, 2), moved
    return photos


def score(photos: Photos, empty: Picture | None) -> Iterator[Note]:
    for name, (picture, labels) in photos.set_ups.items():
        tracker = PieceTracker(picture, empty)
        if name == "hand":
            yield Note("set-up: hand refused", tracker.setup_problem == Problem.HAND)
            continue
        learnt = tracker.layout.pieces
        pairs = pair(labels, [(piece.x, piece.y) for piece in learnt], _WELL_PLACED)
        exact = len(pairs) == len(labels) == len(learnt)
        has_spoken = bool(tracker.layout.problem or tracker.set_up_warning())
        yield from _tagged("set-up: learnt", name, exact)
        yield from _tagged("set-up: wrong without a word", name, not exact and not has_spoken)
        yield Note("set-up: needless warning", exact and has_spoken)
        if name == "plain" and exact:
            ids = {learnt[j].id: labels[i]["id"] for i, j in pairs.items()}
            yield from _mishaps(photos, tracker, ids)


def _mishaps(photos: Photos, tracker: PieceTracker, ids: dict[int, int]) -> Iterator[Note]:
    for name, (picture, moved) in photos.mishaps.items():
        layout = tracker.fork().follow(picture)
        seen = {ids[piece] for piece in layout.moved}
        yield from _tagged("mishap: moves exact", name, seen == {moved})
        yield from _tagged(
            "mishap: move or foul invented", name, bool(seen - {moved} or layout.fouls)
        )
        yield Note("mishap: hand where none is", layout.problem == Problem.HAND)


def _tagged(measure: str, hardship: str, happened: bool) -> list[Note]:
    return [Note(measure, happened), Note(f"{measure} [{hardship}]", happened)]
