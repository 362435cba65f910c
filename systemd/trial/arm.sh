#!/bin/bash
# Checks that the readers give a Pi the same answers as this machine. Installs Umpi in an arm64
# Debian root, beside that system's own Python, numpy and Pillow, and reads the example photos
# there on an emulated Cortex-A53, the Zero 2 W's core.
set -euo pipefail

if (($# < 2 || EUID != 0)); then
    echo "Usage: sudo [PYTHON=.venv/bin/python] $0 bookworm|trixie WORK_FOLDER [MIRROR]" >&2
    echo "Needs mmdebstrap, qemu-user-static, and a PYTHON that runs Umpi here." >&2
    exit 2
fi
release=$1
work=$(realpath -m "$2")
# shellcheck disable=SC2016 # apt expands this, not the shell
mirror=${3:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
source=$(realpath "$(dirname "$(readlink -f "$0")")/../..")
python=$(realpath --no-symlinks "${PYTHON:-$source/.venv/bin/python}")
root=$work/$release-arm64

# Extracting runs no package's scripts, so BLAS and LAPACK are not linked into the usual folder.
readonly LIBRARIES=/usr/lib/aarch64-linux-gnu
on_arm() {
    env -i PYTHONPATH=/opt/umpi UMPI_HOME=/trial/home \
        LD_LIBRARY_PATH=$LIBRARIES/blas:$LIBRARIES/lapack \
        "$(command -v chroot)" "$root" /qemu -cpu cortex-a53 /usr/bin/python3 "$@"
}
here() { PYTHONPATH=$source UMPI_HOME=$work/home "$python" "$@"; }

make_root() {
    mkdir -p "$work"
    rm -rf --one-file-system "$root.part"
    mmdebstrap --quiet --architectures=arm64 --variant=extract \
        --include=python3,python3-numpy,python3-pil,libstdc++6 \
        "$release" "$root.part" "${mirror:?no Debian mirror was found: name one}"
    [[ -e $root.part/lib ]] || ln -s usr/lib "$root.part/lib" # on Trixie, base-files makes it
    cp "$(command -v qemu-aarch64-static)" "$root.part/qemu"
    mv "$root.part" "$root"
}

# This machine's pip picks the wheels that the Pi's would, under the installer's constraints.
install_umpi() {
    local version platforms=(--platform manylinux2014_aarch64) glibc
    rm -rf "$root/opt/umpi" "$root/trial"
    mkdir "$root/trial"
    on_arm -c 'import numpy, PIL
print(f"numpy=={numpy.__version__}\npillow=={PIL.__version__}")' >"$root/trial/constraints.txt"
    version=$(on_arm -c 'import sys; print(*sys.version_info[:2], sep=".")')
    for glibc in {17..36}; do platforms+=(--platform "manylinux_2_${glibc}_aarch64"); done
    "$python" -m pip wheel --quiet --no-deps --wheel-dir "$root/trial" "$source"
    "$python" -m pip install --quiet --no-compile --no-warn-conflicts --root-user-action ignore \
        --target "$root/opt/umpi" --only-binary :all: \
        --python-version "$version" "${platforms[@]}" --constraint "$root/trial/constraints.txt" \
        "$root"/trial/umpi-*.whl
    rm -rf "$root"/opt/umpi/{numpy,PIL,[Pp]illow}* # the system's are the ones to load
}

# Usage: read_examples here|on_arm PACKAGES_FOLDER KIT. Status 1 only says that a foul was seen.
read_examples() {
    local run=$1 photos=$2/companion/examples kit=$3 turn name turns=() moves=()
    for turn in 1 1-redone 2 3 4 5; do turns+=("$photos/ink-turn-$turn.jpg"); done
    for name in circle move-{1..4} flipped; do moves+=("$photos/shape-$name.jpg"); done
    "$run" -m companion learn "$photos/ink-stamps.jpg" --out "$kit" >&2
    "$run" -m companion sheets --json --limit 5 --kit "$kit" "${turns[@]}" || (($? == 1))
    "$run" -m companion sheets --json --limit 5 "${turns[0]}" || (($? == 1))
    "$run" -m companion layout --json --empty "$photos/shape-empty.jpg" "${moves[@]}" || (($? == 1))
}

[[ -d $root ]] || make_root
install_umpi
on_arm -c 'import platform, cv2, numpy
print(platform.machine(), "Python", platform.python_version(), "numpy", numpy.__version__,
      "OpenCV", cv2.__version__)'
cd "$work"
read_examples here "$source" "$work/kit.json" >"$work/here.jsonl"
read_examples on_arm /opt/umpi /trial/kit.json >"$root.jsonl"
"$python" "$source/systemd/trial/same_answers.py" "$work/here.jsonl" "$root.jsonl"
