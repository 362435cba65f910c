"""Ask OpenSCAD for one part of models/umpi.scad."""

import subprocess
from pathlib import Path

MODEL = Path(__file__).parent.parent / "models" / "umpi.scad"

DISPLAYS = ("2.42", "1.3", "0.96")
CAMERAS = ("v1", "v2", "v3", "v3 Wide", "HQ")
PIS = ("zero", "full")


def export(show: str, file_format: str, **choices: str) -> bytes:
    command = ["openscad", "--hardwarnings", "--export-format", file_format, "-o", "-"]
    for name, value in {"show": show, **choices}.items():
        command += ["-D", f'{name}="{value}"']
    result = subprocess.run([*command, MODEL], capture_output=True, check=False)
    if result.returncode or not result.stdout:
        raise SystemExit(f"OpenSCAD failed on {show} {choices}:\n{result.stderr.decode()}")
    return result.stdout
