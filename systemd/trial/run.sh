#!/bin/bash
# Tries the installer without a Pi: boots a fresh Debian root in a container, with stand-ins for
# the Pi's own packages, and plays scenario.sh there. docs/install.md says what that proves.
set -euo pipefail

if (($# < 2 || EUID != 0)); then
    echo "Usage: sudo $0 bookworm|trixie WORK_FOLDER [MIRROR]" >&2
    echo "Needs debootstrap and systemd-container. The mirror defaults to this machine's." >&2
    exit 2
fi
release=$1
work=$(realpath -m "$2")
# shellcheck disable=SC2016 # apt expands this, not the shell
mirror=${3:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
here=$(dirname "$(readlink -f "$0")")
base=$work/$release-base
root=$work/$release

if [[ ! -d $base ]]; then
    mkdir -p "$work"
    debootstrap --variant=minbase \
        --include=systemd,systemd-sysv,dbus,udev,sudo,python3,ca-certificates \
        "$release" "$base.part" "${mirror:?no Debian mirror was found: name one}"
    mv "$base.part" "$base"
fi
rm -rf --one-file-system "$root"
cp -a "$base" "$root"

mkdir -p "$root/srv/umpi"
git -C "$here/../.." ls-files -z --cached --others --exclude-standard |
    tar -C "$here/../.." --null --files-from - --ignore-failed-read --create |
    tar -C "$root/srv/umpi" --extract
# Trust what this machine trusts, in case its package index is behind a proxy.
cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"

cat >"$root/etc/systemd/system/trial.service" <<UNIT
[Unit]
After=multi-user.target
FailureAction=poweroff

[Service]
ExecStart=/srv/umpi/systemd/trial/scenario.sh
StandardOutput=append:/trial.log
UNIT
echo "Following along: tail -f $root/trial.log"
# Trixie's systemd needs the unified cgroup hierarchy, whichever this machine uses.
SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 timeout 3600 systemd-nspawn --quiet --directory "$root" \
    --machine "umpi-$release" --register=no --keep-unit --resolv-conf=copy-host \
    --console=read-only --boot systemd.wants=trial.service >"$root.console.log"

grep -E '^(ok|FAILED): ' "$root/trial.log"
[[ $(tail -n 1 "$root/trial.log") == "ok: "*"switch the machine off" ]] &&
    ! grep -q '^FAILED: ' "$root/trial.log"
