#!/bin/bash
# The emulated machine's first process, once: finishes its Debian, and adds what Umpi depends on.
set -eu
export PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive
trap 'sync; mount -t proc proc /proc || true; echo u >/proc/sysrq-trigger; sleep 3; echo o >/proc/sysrq-trigger; sleep 60' EXIT

mkdir -p /etc/dpkg/dpkg.cfg.d
printf 'force-unsafe-io\npath-exclude=/usr/share/%s/*\n' locale man >/etc/dpkg/dpkg.cfg.d/quick
/debootstrap/debootstrap --second-stage
mount -t proc proc /proc || true
apt-get satisfy --yes --quiet -o Dpkg::Use-Pty=0 "$(cat /srv/needs)"
dpkg --install /srv/*.deb
: >/srv/apt/sources.list # apt is far quicker with no lists to read

useradd --create-home --shell /bin/bash maker
echo 'maker ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/maker
hostname_line="127.0.0.1 localhost $(cat /etc/hostname)"
echo "$hostname_line" >/etc/hosts
echo mac80211_hwsim >/etc/modules-load.d/radios.conf # wlan0 is the Pi's, and wlan1 a phone's
echo '/dev/vdb /trial ext4 x-mount.mkdir 0 0' >/etc/fstab
cat >/etc/systemd/system/trial.service <<UNIT
[Unit]
After=multi-user.target
RequiresMountsFor=/trial
FailureAction=poweroff

[Service]
ExecStart=/trial/scenario.sh
StandardOutput=file:/dev/ttyAMA0
UNIT
echo "The first boot is done"
