#!/bin/bash
# An installation's whole life, played as root inside the container that run.sh boots.
# shellcheck disable=SC2317 # the checks are called through `expect`
set -euo pipefail
systemd-detect-virt --quiet --container || exit 2

readonly SOURCE=/srv/umpi DATA=/var/lib/umpi
readonly INSTALLED=/opt/umpi/current/systemd/install.sh

expect() {
    if "${@:2}"; then echo "ok: $1"; else echo "FAILED: $1" && exit 1; fi
}
fails() { ! "$@"; }
says() { grep -E -- "$1" <<<"$("${@:2}" 2>&1 | tee -a /trial.log)" >/dev/null; }
property() { systemctl show --value --property "$1" umpi; }
is() { [[ $(property "$1") == "$2" ]]; }
runs() { is ActiveState active && says "^umpi $1\$" umpi --version; }
listens_on() { grep -Eq ":$(printf %04X "$1") \S+ 0A( +\S+){3} +$(id -u umpi) " /proc/net/tcp; }
as_maker() { runuser -l maker -c "$*"; }
may() { runuser -u "$1" -- busctl call org.freedesktop.login1 /org/freedesktop/login1 \
    org.freedesktop.login1.Manager "Can$2" | grep -q '"yes"'; }

within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 1
    done
}

# Prints the installer of a copy of the source that bears another version, and one `sed` edit.
installer_of() {
    local copy="/home/maker/umpi $1"
    cp -r "$SOURCE" "$copy"
    sed -i "s/^version = .*/version = \"$1\"/" "$copy/pyproject.toml"
    (($# == 1)) || sed -i "$3" "$copy/$2"
    echo "$copy/systemd/install.sh"
}
upgrade() { "$(installer_of "$@")"; }

update-ca-certificates
"$SOURCE/systemd/trial/stand-ins.sh"
useradd --create-home --shell /bin/bash maker
chmod 0700 /home/maker
echo 'maker ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/maker

expect "without sudo the installer refuses" says "with sudo" as_maker "$SOURCE/systemd/install.sh"
expect "a first installation succeeds" upgrade 1.0
expect "the service runs with no device at all" runs 1.0
expect "it runs as its own user" [ "$(stat -c %U "/proc/$(property MainPID)")" = umpi ]
expect "numpy is the system's" says ^/usr/lib /opt/umpi/current/bin/python -c 'import numpy; print(numpy.__file__)'
expect "I2C is on" grep -qx dtparam=i2c_arm=on /boot/firmware/config.txt
expect "the page listens on port 8080" within 20 listens_on 8080
expect "Umpi may power off" may umpi PowerOff
expect "Umpi may not reboot" fails may umpi Reboot
expect "another user may not power off" fails may nobody PowerOff
expect "the doctor asks for sudo" says "sudo umpi doctor" as_maker umpi doctor
expect "the doctor sees the running service" says "Umpi is running" as_maker sudo umpi doctor
expect "it faults the missing devices alone" says '^To mend: camera, display, pins\.$' umpi doctor
expect "a second copy is refused" says "Another Umpi" as_maker sudo umpi run
expect "a report is written" as_maker sudo umpi report --out "'my report.zip'"
expect "the report is the caller's" as_maker "test -O 'my report.zip' && python3 -m zipfile -t 'my report.zip'"

sleep 35
expect "the watchdog is fed" is NRestarts 0
kill -STOP "$(property MainPID)"
expect "the watchdog restarts a frozen Umpi" within 90 is NRestarts 1
expect "it comes back" within 60 runs 1.0
systemctl stop umpi
expect "SIGTERM is a clean stop" is Result success

echo 'language = "xx"' >"$DATA/settings.toml"
systemctl start --no-block umpi
expect "a wrong setting ends it with 78" within 150 is ExecMainStatus 78
sleep 5
expect "and it is not restarted" is ActiveState failed
echo 'language = "fr"' >"$DATA/settings.toml"
systemctl start umpi

started=$(property InvocationID)
expect "an upgrade that cannot be built fails" fails upgrade 1.1 pyproject.toml 's/"numpy>=1.24,<3"/"numpy>=2.3"/'
expect "an upgrade that does not load fails" fails upgrade 1.2 firmware/camera/base.py '1i raise ValueError'
expect "neither disturbed the game" is InvocationID "$started"
expect "an upgrade that does not start fails" fails upgrade 1.3 systemd/umpi.service 's/umpi run$/umpi nonsense/'
expect "the old version runs again" runs 1.0
expect "an upgrade that starts, then dies, fails" fails upgrade 1.4 systemd/umpi.service '/^Type=/a RuntimeMaxSec=2'
expect "the old version runs again" runs 1.0
installer=$(installer_of 1.5)
"$installer" &
expect "an upgrade gets as far as starting" within 600 runs 1.5
kill -HUP $!
expect "the login drops, and that upgrade fails" fails wait $!
expect "the old version runs again" within 60 runs 1.0
expect "failed upgrades leave nothing behind" [ "$(find /opt/umpi/releases -mindepth 1 -maxdepth 1 | wc -l)" = 1 ]
expect "there is nothing to roll back to yet" says "no earlier version" "$INSTALLED" rollback

expect "an upgrade succeeds" upgrade 2.0
expect "the new version runs" runs 2.0
expect "the bus speed was set once" [ "$(grep -c i2c_arm_baudrate /boot/firmware/config.txt)" = 1 ]
echo 'version = 99' >>"$DATA/settings.toml"
expect "a rollback under newer data is refused" says "newer Umpi" "$INSTALLED" rollback
sed -i '/^version = 99/d' "$DATA/settings.toml"
expect "a rollback succeeds" "$INSTALLED" rollback
expect "the old version runs" runs 1.0

expect "uninstalling succeeds" "$INSTALLED" uninstall
expect "only the data is left" [ "$(find /etc /opt /usr/local /var/lib -name '*umpi*' -prune)" = "$DATA" ]
expect "the settings outlived all of this" grep -qx 'language = "fr"' "$DATA/settings.toml"
expect "purging succeeds" "$SOURCE/systemd/install.sh" uninstall --purge
expect "the data is gone" [ ! -e "$DATA" ]
expect "the user is gone" fails id umpi

expect "installing again succeeds" upgrade 3.0
trap '' TERM # to record the last answer while the container shuts down
expect "Umpi's own code, as its user, can switch the machine off" \
    nsenter --target "$(property MainPID)" --mount \
    setpriv --reuid umpi --regid umpi --init-groups --no-new-privs \
    /opt/umpi/current/bin/python -c 'from firmware.power import power_off; power_off()'
