"""Builds Umpi's arm64 package for Raspberry Pi OS, on any machine that has pip and dpkg-deb.

Umpi and its wheels go into a virtual environment under /usr/lib/umpi. numpy and Pillow stay the
system's, because picamera2's compiled helpers load only beside the numpy that they were built for.
"""

import argparse
import gzip
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from email import message_from_string
from email.utils import formatdate
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
PREFIX = "usr/lib/umpi"


@dataclass(frozen=True)
class Release:
    debian: int
    python_minor: int
    glibc_minor: int
    numpy: str
    pillow: str


RELEASES = {
    "bookworm": Release(12, 11, 36, "1.24.2", "9.4.0"),
    "trixie": Release(13, 13, 41, "2.2.4", "11.1.0"),
}
PROGRAMS = {
    "DEBIAN/postinst": HERE / "postinst.sh",
    "DEBIAN/prerm": HERE / "prerm.sh",
    "DEBIAN/postrm": HERE / "postrm.sh",
    f"{PREFIX}/bin/hotspot-profile": HERE / "hotspot-profile.sh",
    "usr/bin/umpi": HERE.parent / "umpi.sh",
}
FILES = {
    "usr/share/polkit-1/rules.d/50-umpi.rules": HERE.parent / "50-umpi.rules",
    "usr/share/lintian/overrides/umpi": HERE / "lintian-overrides",
}


def main() -> None:
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=RELEASES, help=" or ".join(RELEASES))
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    args = parser.parse_args()
    if unknown := set(args.releases) - RELEASES.keys():
        parser.error(f"Umpi is packaged for {' and '.join(RELEASES)}, not for {min(unknown)}")
    args.out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        _pip("wheel", "--no-deps", "--wheel-dir", scratch, SOURCE)
        (wheel,) = Path(scratch).glob("*.whl")
        for name in args.releases:
            root = Path(scratch, name)
            _lay_out(root, wheel, name, project["version"])
            compression = ["-Zxz", "-z1"]  # a Zero 2 W has no memory for more on its four cores
            subprocess.run(
                ["dpkg-deb", "--root-owner-group", *compression, "--build", root, args.out],
                check=True,
            )


def _lay_out(root: Path, wheel: Path, name: str, umpi_version: str) -> None:
    release = RELEASES[name]
    packages = root / PREFIX / f"lib/python3.{release.python_minor}/site-packages"
    _install_wheels(packages, wheel, release)
    version = f"{umpi_version}+deb{release.debian}"
    control = (HERE / "control").read_text(encoding="utf-8")
    maintainer = message_from_string(control)["Maintainer"]
    changelog = (
        f"umpi ({version}) {name}; urgency=medium\n\n  * See CHANGELOG.md in Umpi's source.\n\n"
        f" -- {maintainer}  {formatdate(localtime=True)}\n"
    )
    units = "lib/systemd/system" if name == "bookworm" else "usr/lib/systemd/system"
    files = FILES | {f"{units}/umpi.service": HERE.parent / "umpi.service"}
    contents = {place: source.read_bytes() for place, source in (PROGRAMS | files).items()} | {
        f"{PREFIX}/pyvenv.cfg": b"home = /usr/bin\ninclude-system-site-packages = true\n",
        f"{PREFIX}/bin/umpi": b'#!/bin/sh\nexec /usr/lib/umpi/bin/python -I -m companion "$@"\n',
        "usr/share/doc/umpi/changelog.gz": gzip.compress(changelog.encode(), mtime=0),
        "usr/share/doc/umpi/copyright": _copyright(packages).encode(),
    }
    for place, content in contents.items():
        (root / place).parent.mkdir(parents=True, exist_ok=True)
        (root / place).write_bytes(content)
    size_kb = sum(path.stat().st_size for path in root.rglob("*")) // 1024
    (root / "DEBIAN/control").write_text(
        control.format(
            version=version,
            size_kb=size_kb,
            python=f"3.{release.python_minor}",
            next_python=f"3.{release.python_minor + 1}",
            glibc=f"2.{release.glibc_minor}",
        ),
        encoding="utf-8",
    )
    for path in (root, *root.rglob("*")):
        is_program = path.parent == root / PREFIX / "bin" or str(path.relative_to(root)) in PROGRAMS
        path.chmod(0o755 if path.is_dir() or is_program else 0o644)
    (root / PREFIX / "bin/python").symlink_to("../../../bin/python3")


def _install_wheels(packages: Path, wheel: Path, release: Release) -> None:
    glibcs = range(17, release.glibc_minor + 1)
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in glibcs)]
    _pip(
        *("install", "--target", packages, "--no-compile", "--only-binary=:all:"),
        *("--no-warn-conflicts", f"--python-version=3.{release.python_minor}"),
        *(f"--platform={platform}_aarch64" for platform in platforms),
        *(wheel, f"numpy=={release.numpy}", f"pillow=={release.pillow}"),
        "typing_extensions",  # pip goes by this machine's Python to say whether it is needed
    )
    for pattern in ("numpy*", "PIL", "[Pp]illow*", "bin"):
        for folder in packages.glob(pattern):
            shutil.rmtree(folder)
    for note in packages.glob("*/direct_url.json"):  # it names this machine's folders
        note.unlink()


def _copyright(packages: Path) -> str:
    wheels = sorted(f"{d.name} {d.version}" for d in metadata.distributions(path=[str(packages)]))
    return (
        "Umpi is copyright its authors. This package holds the Python packages below. The\n"
        f"copyright and licence of each are in its .dist-info folder under /{PREFIX}.\n\n"
    ) + "".join(f"{wheel}\n" for wheel in wheels)


def _pip(*words: str | Path) -> None:
    quietly = ("--quiet", "--disable-pip-version-check")
    subprocess.run([sys.executable, "-m", "pip", *quietly, *words], check=True)


if __name__ == "__main__":
    main()
