"""Check every variant: each part is one closed solid that fits the bed, and no two collide.

Check too that each shipped STL file is the solid that its source gives.
"""

import io
import itertools
import sys
from collections.abc import Iterator

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh
from openscad import CAMERAS, DISPLAYS, MODEL, PIS, export

SHIPPED = MODEL.parent.parent / "stl"
BED_MM = (180, 180, 180)  # the small common printers: Prusa Mini, Bambu A1 mini
TOUCHING_MM3 = 0.5  # faces that rest on each other overlap this little through rounding
ROUNDING_MM3 = 2  # between a binary STL and a text one, whose numbers have six digits
LEAST_BED_CONTACT_MM2 = 100

CONSOLE = ("shell", "console-floor", "clamps", "display", "buttons", "buzzer")
# "free-space" is the camera's picture and the room for hands: nothing may enter it.
STAND = (
    *("base", "weights", "placed-foot", "mast", "placed-gussets", "boom", "console"),
    *("placed-pi-tray", "pi", "placed-camera-plate", "camera", "free-space"),
)

PRINTED = [
    *((part, {"display": d}) for part in ("console-shell", "display-clamp") for d in DISPLAYS),
    *((part, {}) for part in ("console-floor", "foot", "gusset")),
    *(("camera-plate", {"camera": camera}) for camera in ("v3", "HQ")),  # the two hole patterns
    *(("pi-tray", {"pi": pi}) for pi in PIS),
]
ASSEMBLIES = [
    *((CONSOLE, {"display": display}) for display in DISPLAYS),
    # The Pi and the camera are far apart, so every camera with some Pi covers both.
    *((STAND, {"camera": c, "pi": pi}) for c, pi in zip(CAMERAS, itertools.cycle(PIS))),
]


def load(name: str, choices: dict[str, str]) -> trimesh.Trimesh:
    return trimesh.load_mesh(io.BytesIO(export(name, "asciistl", **choices)), file_type="stl")


def solid(mesh: trimesh.Trimesh) -> Manifold:
    return Manifold(Mesh(np.float32(mesh.vertices), np.uint32(mesh.faces)))


def printing_faults(mesh: trimesh.Trimesh) -> Iterator[str]:
    if not mesh.is_volume:
        yield "is not manifold"
    elif (pieces := len(solid(mesh).decompose())) != 1:
        yield f"is in {pieces} pieces"
    if (mesh.extents > BED_MM).any():
        yield f"does not fit a bed of {BED_MM} mm"
    on_bed = (mesh.triangles[:, :, 2] < mesh.bounds[0, 2] + 0.01).all(axis=1)
    if mesh.area_faces[on_bed].sum() < LEAST_BED_CONTACT_MM2:
        yield "does not lie flat on the bed"


def collisions(bodies: dict[str, Manifold]) -> Iterator[str]:
    for first, second in itertools.combinations(bodies, 2):
        shared_mm3 = (bodies[first] ^ bodies[second]).volume()
        if shared_mm3 > TOUCHING_MM3:
            yield f"{first} and {second} share {shared_mm3:.1f} mm³"


def differing_mm3(first: Manifold, second: Manifold) -> float:
    return float((first - second).volume() + (second - first).volume())


def main() -> int:
    faults: list[str] = []
    for path in sorted(SHIPPED.glob("*.stl")):
        differing = differing_mm3(solid(trimesh.load_mesh(path)), solid(load(path.stem, {})))
        print(f"stl/{path.name} differs from its source by {differing:.2f} mm³", flush=True)
        if differing > ROUNDING_MM3:
            faults.append(f"stl/{path.name} is stale: run make -C hardware stl")
    for name, choices in PRINTED:
        mesh = load(name, choices)
        size = " × ".join(f"{side:.0f}" for side in mesh.extents)
        print(f"{name} {choices}: {size} mm, {mesh.volume / 1000:.0f} cm³", flush=True)
        faults += (f"{name} {choices} {fault}" for fault in printing_faults(mesh))
    for names, choices in ASSEMBLIES:
        print(f"{len(names)} bodies together {choices}", flush=True)
        bodies = {name: solid(load(name, choices)) for name in names}
        faults += (f"{choices}: {fault}" for fault in collisions(bodies))
    print("\n".join(faults) or "No faults.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
