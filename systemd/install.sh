#!/bin/bash
# Installs Umpi on Raspberry Pi OS Lite (64-bit, Bookworm or Trixie). See docs/install.md.
#
# Each installation is a whole virtual environment under /opt/umpi/releases, built and checked
# while the old one still runs. Only then is the link /opt/umpi/current moved.
set -euo pipefail
umask 022

readonly USAGE="Usage: sudo $0 [COMMAND]
  install            install this copy of Umpi, or upgrade to it (the default)
  rollback           go back to the version before
  uninstall          remove Umpi, and keep its games and settings
  uninstall --purge  remove those too"

readonly PREFIX=/opt/umpi
readonly DATA=/var/lib/umpi
readonly UNIT=/etc/systemd/system/umpi.service
readonly RULE=/etc/polkit-1/rules.d/50-umpi.rules
readonly COMMAND=/usr/local/bin/umpi
readonly BOOT_CONFIG=/boot/firmware/config.txt
readonly FAST_I2C=dtparam=i2c_arm_baudrate=400000 # a frame then takes a quarter of the time
readonly PACKAGES=(python3-picamera2 python3-lgpio python3-venv i2c-tools polkitd)
readonly PROBATION_S=10 # how long a new version must stay up

say() { printf '\n== %s\n' "$*"; }

die() {
    printf '\n%s\n' "$*" >&2
    exit 1
}

# The release that the link `current` or `previous` leads to, if any.
release_at() { readlink -e "$PREFIX/$1" || true; }

point() {
    ln -sfn "$2" "$PREFIX/.link"
    mv -T "$PREFIX/.link" "$PREFIX/$1"
}

check_system() {
    [[ -n $(command -v raspi-config) && -f $BOOT_CONFIG ]] ||
        die "This needs Raspberry Pi OS, Bookworm or Trixie. Elsewhere, try: make demo"
    [[ $(getconf LONG_BIT) == 64 ]] ||
        die "This needs the 64-bit Raspberry Pi OS: OpenCV has no wheels for the 32-bit one."
    [[ -d /run/systemd/system ]] || die "This needs a running systemd, to check that Umpi starts."
}

install_packages() {
    say "Installing the system's packages"
    apt-get update
    # No upgrades: the version that runs now was checked against these very packages.
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends --no-upgrade \
        "${PACKAGES[@]}"
}

make_user() {
    id umpi &>/dev/null ||
        useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin umpi
    usermod --append --groups video,gpio,i2c umpi
    install -d -o umpi -g umpi -m 0750 "$DATA"
    chown -R --no-dereference umpi: "$DATA" # a copy brought from another card may be root's
}

build() {
    local source=$1 release=$2
    say "Building $release"
    /usr/bin/python3 -m venv --system-site-packages "$release"
    # picamera2's compiled helpers load only beside the numpy that they were built for.
    /usr/bin/python3 -I -c 'import numpy, PIL
print(f"numpy=={numpy.__version__}\npillow=={PIL.__version__}")' >"$release/constraints.txt"
    # -I: a package in root's own folder would satisfy pip, and be missing for the service.
    "$release/bin/python" -I -m pip install --no-cache-dir --prefer-binary \
        --constraint "$release/constraints.txt" "$source"
    install -D -t "$release/systemd" \
        "$source"/systemd/{install.sh,umpi.sh,umpi.service,50-umpi.rules}
}

check_release() {
    say "Checking that it loads, and accepts the data in $DATA"
    (cd / && runuser -u umpi -- env UMPI_HOME="$DATA" "$1/bin/python" -m companion.doctor.preflight)
}

enable_i2c() {
    raspi-config nonint do_i2c 0
    if ! grep -q '^[^#]*i2c_arm_baudrate' "$BOOT_CONFIG"; then
        printf '\n[all]\n%s\n' "$FAST_I2C" >>"$BOOT_CONFIG"
        reboot_needed=yes
    fi
}

stays_up() {
    local started
    started=$(systemctl show --value --property InvocationID umpi)
    sleep "$PROBATION_S"
    systemctl is-active --quiet umpi &&
        [[ $(systemctl show --value --property InvocationID umpi) == "$started" ]]
}

# Make a release the one that runs. A chain of &&, because `set -e` is off inside a condition.
activate() {
    say "Starting $1"
    sync && # the plug may be pulled as soon as the link has moved
        point current "$1" &&
        install -D -m 0644 "$1/systemd/umpi.service" "$UNIT" &&
        install -D -m 0644 "$1/systemd/50-umpi.rules" "$RULE" &&
        install -D -m 0755 "$1/systemd/umpi.sh" "$COMMAND" &&
        systemctl daemon-reload &&
        systemctl enable --quiet umpi &&
        sync &&
        systemctl restart umpi &&
        stays_up
}

deactivate() {
    if [[ -f $UNIT ]]; then
        systemctl disable --quiet --now umpi
        systemctl reset-failed umpi 2>/dev/null || true
    fi
    rm -f "$UNIT" "$RULE" "$COMMAND" "$PREFIX/current"
    systemctl daemon-reload
}

switch_to() {
    local began=$EPOCHSECONDS
    proven=$(release_at current)
    on_probation=$1
    if ! activate "$1"; then
        journalctl --unit umpi --since "@$began" --lines 30 --no-pager >&2 || true
        die "That version does not stay up. Its log is above."
    fi
    on_probation=
    [[ -z $proven ]] || point previous "$proven"
}

# Runs however the script ends: undoes an unproven switch, and drops unused releases.
tidy() {
    local status=$? release
    trap '' HUP INT TERM PIPE
    set +e
    if [[ -n $on_probation && -n $proven ]]; then
        activate "$proven" >/dev/null || echo "The version before does not start either." >&2
    elif [[ -n $on_probation ]]; then
        deactivate
    fi
    for release in "$PREFIX"/releases/*; do
        [[ $release -ef $PREFIX/current || $release -ef $PREFIX/previous ]] || rm -rf "$release"
    done
    if ((status != 0)) && [[ -e $PREFIX/current ]]; then
        echo "Failed. The version that was installed before is still in place." >&2
    elif ((status != 0)); then
        echo "Failed. Umpi is not installed." >&2
    fi
}

install_or_upgrade() {
    local source release
    source=$(dirname "$(dirname "$(readlink -f "$0")")")
    [[ -f $source/pyproject.toml ]] || die "To install, run systemd/install.sh in Umpi's source."
    check_system
    trap tidy EXIT
    install_packages
    make_user
    mkdir -p "$PREFIX/releases"
    release=$(mktemp -d "$PREFIX/releases/$(date +%F)-XXXX")
    chmod 0755 "$release"
    build "$source" "$release"
    check_release "$release"
    enable_i2c
    switch_to "$release"
    say "$("$release/bin/umpi" --version) is running"
    [[ -z $reboot_needed ]] || echo "Restart the Pi for the display's bus: sudo reboot"
    echo "To check each part: sudo umpi doctor"
}

rollback() {
    local previous
    previous=$(release_at previous)
    [[ -n $previous ]] || die "There is no earlier version to go back to."
    trap tidy EXIT
    check_release "$previous"
    switch_to "$previous"
    say "$("$previous/bin/umpi" --version) is running"
}

uninstall() {
    deactivate
    rm -rf "$PREFIX"
    say "Umpi is removed. The system's packages and I2C are left as they are"
}

purge() {
    uninstall
    rm -rf "$DATA"
    if id umpi &>/dev/null; then userdel umpi; fi
}

main() {
    local action
    case $* in
        "" | install) action=install_or_upgrade ;;
        rollback) action=rollback ;;
        uninstall) action=uninstall ;;
        "uninstall --purge") action=purge ;;
        -h | --help) echo "$USAGE" && return ;;
        *) echo "$USAGE" >&2 && return 2 ;;
    esac
    ((EUID == 0)) || die "Run this with sudo."
    exec 9>/run/umpi-install.lock
    flock --nonblock 9 || die "Another installation is under way."
    reboot_needed='' on_probation='' proven=''
    "$action"
    [[ $action != uninstall ]] || echo "Games and settings are kept in $DATA."
}

main "$@"
