#!/bin/bash
# Builds Umpi's package for this Pi from this copy of the source, and installs it.
set -euo pipefail

if (($# > 0 || EUID != 0)); then
    echo "Usage: sudo $0" >&2
    echo "Going back and removing are apt's: see docs/install.md." >&2
    exit 2
fi
if [[ $(dpkg --print-architecture) != arm64 ]]; then
    echo "This needs the 64-bit Raspberry Pi OS. On a PC, try: make demo, or make deb" >&2
    exit 1
fi
# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
work=$(mktemp -d -p /var/tmp) # on Trixie, /tmp is in memory
trap 'rm -rf "$work"' EXIT
chmod 0755 "$work" # apt reads a package as another user

apt-get update
apt-get install --yes --no-install-recommends python3-venv
python3 -m venv "$work/venv"
TMPDIR=$work "$work/venv/bin/python" "$(dirname "$(readlink -f "$0")")/package/build.py" \
    --out "$work" "$release"
apt-get install --yes --no-install-recommends --reinstall --allow-downgrades "$work"/umpi_*.deb
echo "Umpi is installed. Restart the Pi: sudo reboot"
