#!/bin/sh
set -e

if [ -d /run/systemd/system ]; then
    deb-systemd-invoke stop umpi.service || true
fi
if [ "$1" = remove ]; then # so that the Pi rejoins the home network
    nmcli connection down id umpi-hotspot >/dev/null 2>&1 || true
fi
py3clean --package umpi
