#!/bin/bash
# Tries the package without a Pi: boots an arm64 Debian on an emulated Cortex-A53, the Zero 2 W's
# core, and plays scenario.sh there. docs/install.md says what that proves.
set -euo pipefail

if (($# < 2 || EUID != 0)); then
    echo "Usage: sudo [PYTHON=.venv/bin/python] $0 PACKAGE.deb WORK_FOLDER [MIRROR]" >&2
    echo "Needs qemu-system-arm, debootstrap, kmod, cpio, and a PYTHON that runs Umpi here." >&2
    exit 2
fi
package=$(realpath "$1")
case $(dpkg-deb --field "$package" Version) in
    *+deb12) release=bookworm ;;
    *) release=trixie ;;
esac
work=$(realpath -m "$2/$release")
here=$(dirname "$(readlink -f "$0")")
source=$(realpath "$here/../..")
python=${PYTHON:-$source/.venv/bin/python}

# Usage: boot LOG KERNEL_WORDS DRIVE...
boot() {
    local drive drives=()
    for drive in "${@:3}"; do drives+=(-drive "if=virtio,format=raw,cache=unsafe,$drive"); done
    echo "Following along: tail -f $1"
    timeout 3600 qemu-system-aarch64 -machine virt -cpu cortex-a53 -m 1G -nic none -display none \
        -kernel "$work/vmlinuz" -initrd "$work/initrd.cpio" "${drives[@]}" -serial "file:$1" \
        -append "console=ttyAMA0 quiet panic=-1 net.ifnames=0 mitigations=off $2"
}

if [[ ! -f $work/disk ]]; then
    "$here/make-image.sh" "$release" "$work" "${3:-http://deb.debian.org/debian}" \
        "$(dpkg-deb --field "$package" Depends | tr -d '\n')"
    boot "$work/first-boot.log" first=/first-boot "file=$work/disk.part"
    grep -q "The first boot is done" "$work/first-boot.log"
    mv "$work/disk.part" "$work/disk"
fi

rm -rf "$work"/trial{,.disk} "$work/newer"
mkdir "$work/trial"
cp -r "$here"/{scenario.sh,read-examples.sh,same_answers.py} "$source/tests/released/v2" "$work/trial"
cp "$package" "$work/trial/older.deb"
dpkg-deb --raw-extract "$package" "$work/newer"
sed -i 's/^Version: .*/&.1/' "$work/newer/DEBIAN/control"
dpkg-deb --root-owner-group -Zzstd -z1 --build "$work/newer" "$work/trial/newer.deb"
PYTHONPATH=$source "$here/read-examples.sh" "$python" >"$work/trial/here.jsonl"
mke2fs -q -t ext4 -d "$work/trial" "$work/trial.disk" 300M

boot "$work/trial.log" "systemd.wants=trial.service systemd.mask=serial-getty@ttyAMA0.service" \
    "file=$work/disk,snapshot=on" "file=$work/trial.disk"
grep -aE '^(ok|FAILED): ' "$work/trial.log"
! grep -aq '^FAILED: ' "$work/trial.log" && grep -aq '^ok: .*switch the machine off' "$work/trial.log"
