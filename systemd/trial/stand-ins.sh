#!/bin/bash
# Makes a plain Debian container look like Raspberry Pi OS to the installer: its boot
# configuration, groups and raspi-config, and an apt repository of stand-ins for its packages.
set -euo pipefail
systemd-detect-virt --quiet --container || exit 2

readonly REPOSITORY=/srv/stand-ins
mkdir -p "$REPOSITORY" /boot/firmware
cd "$REPOSITORY"

groupadd --force --system gpio
groupadd --force --system i2c
printf '#dtparam=i2c_arm=on\n[cm4]\notg_mode=1' >/boot/firmware/config.txt

install -m 0755 /dev/stdin /usr/bin/raspi-config <<'SCRIPT'
#!/bin/sh
[ "$*" = "nonint do_i2c 0" ] && sed -i 's/^#dtparam=i2c_arm=on/dtparam=i2c_arm=on/' /boot/firmware/config.txt
SCRIPT

module() { install -D -m 0644 /dev/stdin "$1/usr/lib/python3/dist-packages/$2.py"; }

package() {
    local control=$1/DEBIAN/control
    mkdir -p "$1/DEBIAN"
    printf 'Package: %s\nVersion: 99\nArchitecture: all\nDepends: %s\nMaintainer: Umpi\nDescription: stand-in\n' \
        "$1" "$2" >"$control"
    dpkg-deb --build "$1" "$1.deb" >/dev/null
    cat "$control"
    printf 'Filename: ./%s.deb\nSize: %s\nSHA256: %s\n\n' \
        "$1" "$(stat -c %s "$1.deb")" "$(sha256sum "$1.deb" | cut -d ' ' -f 1)"
}

module python3-picamera2 libcamera </dev/null
module python3-picamera2 picamera2 <<'PYTHON'
"""Like the real one, this loads only beside the system's numpy. It finds no camera."""
import numpy

if not numpy.__file__.startswith("/usr/lib/python3/dist-packages/"):
    raise ValueError("numpy.dtype size changed")


class Picamera2:
    global_camera_info = list
PYTHON

module python3-lgpio lgpio <<'PYTHON'
"""Like the real one, this loads only in a writable folder. It finds no chip."""
open(".lgd-nfy0", "w").close()
SET_PULL_NONE, RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 128, 1, 2, 3
error = OSError


def gpiochip_open(chip):
    raise error("can not open gpiochip")
PYTHON

{
    package python3-picamera2 "python3-numpy, python3-pil"
    package python3-lgpio python3
} >Packages
echo "deb [trusted=yes] file:$REPOSITORY ./" >/etc/apt/sources.list.d/stand-ins.list
