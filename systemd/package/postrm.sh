#!/bin/sh
set -e

if [ "$1" = purge ]; then
    deb-systemd-helper purge umpi.service >/dev/null || true
    rm -rf /var/lib/umpi
    rm -f /etc/NetworkManager/system-connections/umpi-hotspot.nmconnection
    nmcli connection reload 2>/dev/null || true
    if getent passwd umpi >/dev/null; then userdel umpi; fi
fi
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || true
fi
