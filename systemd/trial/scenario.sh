#!/bin/bash
# A package's whole life, played as root inside the machine that run.sh boots.
# shellcheck disable=SC2317 # the checks are called through `expect`
set -euo pipefail
[[ $0 == /trial/scenario.sh ]] || exit 2

readonly DATA=/var/lib/umpi PYTHON=/usr/lib/umpi/bin/python
readonly PROFILE=/etc/NetworkManager/system-connections/umpi-hotspot.nmconnection
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8

expect() {
    if "${@:2}"; then echo "ok: $1"; else echo "FAILED: $1" && has_failed; fi
}
has_failed() { for unit in umpi NetworkManager; do journalctl --no-pager --lines 20 --unit $unit; done; }
fails() { ! "$@"; }
says() { grep -E -- "$1" <<<"$("${@:2}" 2>&1 | tee -a /dev/stderr)" >/dev/null; }
property() { systemctl show --value --property "$1" umpi; }
is() { [[ $(property "$1") == "$2" ]]; }
runs() { is ActiveState active && [[ $(dpkg-query --show -f '${Version}' umpi) == *$1 ]]; }
as_maker() { runuser -l maker -c "$*"; }
may() { runuser -u "$1" -- busctl call org.freedesktop.login1 /org/freedesktop/login1 \
    org.freedesktop.login1.Manager "Can$2" | grep -q '"yes"'; }
apt_install() { apt-get install --yes --quiet --allow-downgrades -o Dpkg::Use-Pty=0 "$1"; }
apt_do() { apt-get "$1" --yes --quiet -o Dpkg::Use-Pty=0 umpi; }
games() { python3 -c "import sqlite3; print(*sqlite3.connect('$1').execute('SELECT id FROM games'))"; }
in_profile() { sed -n "s/^$1=//p" $PROFILE; }
phone() { ip netns exec phone "$@"; }
is_hotspot_on() { nmcli --get-values NAME connection show --active | grep -qx umpi-hotspot; }
has_joined() { phone iw wlan1 link | grep -q ^Connected; }
pings() { phone busybox ping -c 1 -W 3 "$1"; }

within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 2
    done
}

choose_wifi() { sed -i "/^wifi/d; 1i wifi = \"$1\"" $DATA/settings.toml; }

# As the script of earlier releases left a box, with the data that such a release stored.
install_as_the_script_did() {
    useradd --system --user-group --home-dir $DATA umpi
    install -D -o umpi -g umpi -t $DATA /trial/v2/{journal.sqlite3,settings.toml}
    mkdir -p /opt/umpi/releases/old
    ln -s /opt/umpi/releases/old /opt/umpi/current
    touch /etc/polkit-1/rules.d/50-umpi.rules /usr/local/bin/umpi
    printf '[Service]\nExecStart=sleep infinity\nUser=umpi\n[Install]\nWantedBy=multi-user.target\n' \
        >/etc/systemd/system/umpi.service
    systemctl enable --now umpi
}

before_the_reboot() {
    install_as_the_script_did
    expect "the package installs" apt_install /trial/older.deb
    expect "it runs with no device at all" grep -qaP 'companion\x00run' "/proc/$(property MainPID)/cmdline"
    expect "it runs as its own user" [ "$(stat -c %U "/proc/$(property MainPID)")" = umpi ]
    expect "the script's files are gone" [ -z "$(find /opt /usr/local /etc/polkit-1 -name '*umpi*')" ]
    expect "its games are kept" [ "$(games $DATA/journal.sqlite3)" = "$(games /trial/v2/journal.sqlite3)" ]
    expect "its settings are kept" cmp $DATA/settings.toml /trial/v2/settings.toml
    expect "numpy is the system's, with OpenBLAS" grep -q openblas-pthread "/proc/$(property MainPID)/maps"
    expect "I2C is on" grep -qx dtparam=i2c_arm=on /boot/firmware/config.txt
    expect "its own Wi-Fi is off until it is chosen" fails is_hotspot_on
    choose_wifi own
    echo 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"' >/etc/udev/rules.d/gpio.rules # as on a Pi
    touch /trial/rebooted
    systemctl reboot
}

try_the_service() {
    expect "it starts at boot" within 200 is ActiveState active
    expect "Umpi may power off" may umpi PowerOff
    expect "Umpi may not reboot" fails may umpi Reboot
    expect "another user may not power off" fails may nobody PowerOff
    expect "the doctor asks for sudo" says "sudo umpi doctor" as_maker umpi doctor
    expect "it faults the missing devices alone" says '^To mend: camera, display, pins\.$' umpi doctor
    expect "a report is written" as_maker sudo umpi report --out "'my report.zip'"
    expect "the report is the caller's" as_maker "test -O 'my report.zip'"
    expect "the watchdog has been fed" is NRestarts 0
}

try_the_wifi() {
    expect "its own Wi-Fi starts at boot" within 100 is_hotspot_on
    ip netns add phone
    iw phy "$(cat /sys/class/net/wlan1/phy80211/name)" set netns name phone
    wpa_passphrase "$(in_profile ssid)" "$(in_profile psk)" >/run/phone.conf
    phone wpa_supplicant -B -i wlan1 -c /run/phone.conf
    expect "a phone joins with the password" within 100 has_joined
    expect "it is given an address" says "lease of 10\.42\.0\." phone busybox udhcpc -i wlan1 -n -q -s /bin/true
    phone ip address add 10.42.0.9/24 dev wlan1
    phone ip route add default via 10.42.0.1
    expect "it gets the page" says Umpi phone busybox wget -q -O - http://10.42.0.1:8080/

    ip netns add home
    ip link add name cable type veth peer name eth0 netns home
    ip address add 192.168.7.1/24 dev cable && ip link set cable up
    ip -n home address add 192.168.7.2/24 dev eth0 && ip -n home link set eth0 up
    ip -n home route add default via 192.168.7.1
    expect "it cannot reach the home network" fails pings 192.168.7.2
    ip rule add priority 50 iif wlan0 lookup main
    expect "though it could without the profile's rule" pings 192.168.7.2
    ip rule delete priority 50

    choose_wifi home
    systemctl restart umpi
    expect "choosing the home network ends it" within 60 fails is_hotspot_on
}

try_the_readers() {
    /trial/read-examples.sh $PYTHON >/trial/there.jsonl
    expect "the readers answer as on a PC" python3 /trial/same_answers.py /trial/{here,there}.jsonl
}

try_apt() {
    local password
    password=$(in_profile psk)
    expect "an upgrade succeeds" apt_install /trial/newer.deb
    expect "the new version runs" runs .1
    expect "going back succeeds" apt_install /trial/older.deb
    expect "the old version runs" runs 'deb1?'
    expect "the bus speed was set once" [ "$(grep -c i2c_arm_baudrate /boot/firmware/config.txt)" = 1 ]
    expect "the password is still the same" [ "$(in_profile psk)" = "$password" ]
    expect "removing succeeds" apt_do remove
    expect "the program is gone" [ ! -e /usr/lib/umpi ]
    expect "the games outlived all of this" [ "$(games $DATA/journal.sqlite3)" = "$(games /trial/v2/journal.sqlite3)" ]
    expect "purging succeeds" apt_do purge
    expect "nothing is left" [ -z "$(find /etc /var/lib /usr/lib/systemd /usr/bin -name '*umpi*')" ]
    expect "the user is gone" fails id umpi
    expect "a first installation succeeds" apt_install /trial/older.deb
    expect "it has another password" [ "$(in_profile psk)" != "$password" ]
}

if [[ ! -e /trial/rebooted ]]; then
    before_the_reboot
    exit
fi
try_the_service
try_the_wifi
try_the_readers
try_apt
trap '' TERM # to record the last answer while the machine shuts down
expect "Umpi's own code, as its user, can switch the machine off" \
    nsenter --target "$(property MainPID)" --mount \
    setpriv --reuid umpi --regid umpi --init-groups --no-new-privs \
    $PYTHON -c 'from firmware.power import power_off; power_off()'
systemctl poweroff || true
