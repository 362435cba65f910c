"""Whether a sheet is known again by its ink, and told from a careful copy of it."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from random import Random

from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from samples.kits import random_kit
from vision.sheets.fingerprint import Fingerprint, Likeness, recognise
from vision.sheets.reader import read_sheets
from vision.table.photo import load_photo

TARGETS = {
    "the same sheet: different": Target(high=2),
    "a careful copy: same": Target(high=2),
}
_VIEW_PX = (640, 480)
_PX_PER_MM = (2.0, 2.7)  # as under the cameras that the build guide lists
_COPY_MM = 0.7  # standard deviation, of the whole copy and of each stamp


def run(options: Options) -> bool:
    seeds, tally = options.seeds(60), Tally()
    for notes in over_seeds(notes_of, seeds, options, "kit"):
        tally.add(notes)
    print(f"Rendered sheets, each moved, turned and relit; {options.describe(seeds)}")
    print(table({"Umpi": tally}, {"Umpi": TARGETS}))
    return not tally.short_of(TARGETS)


def notes_of(seed: int) -> list[Note]:
    return list(_notes(Random(f"identity {seed}")))


def _notes(rng: Random) -> Iterator[Note]:
    kit, top, renderer = random_kit(rng), around.random_table(rng)[0], Renderer()
    camera = CameraModel(_VIEW_PX, field_of_view=30, blur_px=rng.uniform(0.5, 1.1))
    camera = replace(camera, noise=rng.uniform(1, 4)).covering(640 / rng.uniform(*_PX_PER_MM))

    def fingerprint(sheet: PaperSheet) -> Fingerprint | None:
        laid = replace(sheet, pose=Pose(rng.gauss(0, 15), rng.gauss(0, 5), rng.uniform(0, 360)))
        scene = Scene(top, around.random_light(rng, camera)[0], camera, [laid])
        jpeg = camera.jpeg(renderer.render(scene, rng.randrange(1000)))
        picture = load_photo(BytesIO(jpeg)).picture
        return next((each.fingerprint for each in read_sheets(picture, None).sheets), None)

    for count in (1, 2, 3, 5):
        sheet = drawings.random_drawing(rng, kit, count)
        others = {"the same sheet": sheet, "a careful copy": drawings.copied(rng, sheet, _COPY_MM)}
        first = fingerprint(sheet)
        for name, other in others.items():
            if first and (second := fingerprint(other)):
                likeness = recognise(second, {0: first})[1]
                for each in Likeness:
                    measure = f"{name}: {each.name.lower().replace('_', ' ')}"
                    yield Note(measure, likeness is each)
                    if kit.line_mm:
                        yield Note(f"{measure} [outlines]", likeness is each)
