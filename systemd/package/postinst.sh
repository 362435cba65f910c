#!/bin/sh
set -e

DATA=/var/lib/umpi
PROFILE=/etc/NetworkManager/system-connections/umpi-hotspot.nmconnection
BOOT_CONFIG=/boot/firmware/config.txt

is_booted() { [ -d /run/systemd/system ]; }

# Earlier releases were installed by a script, with the same user and the same data.
remove_the_scripts_umpi() {
    [ -L /opt/umpi/current ] || return 0
    if is_booted; then deb-systemd-invoke stop umpi.service || true; fi
    rm -f /etc/systemd/system/umpi.service /etc/systemd/system/multi-user.target.wants/umpi.service \
        /etc/polkit-1/rules.d/50-umpi.rules /usr/local/bin/umpi
    rm -rf /opt/umpi
}

make_user() {
    getent passwd umpi >/dev/null ||
        useradd --system --user-group --home-dir $DATA --shell /usr/sbin/nologin umpi
    for group in video gpio i2c; do groupadd --force --system $group; done
    usermod --append --groups video,gpio,i2c umpi
    install -d -o umpi -g umpi -m 0750 $DATA
    # A copy brought from another card may be root's. A file with another name is left alone.
    find $DATA ! -user umpi \( -type d -o -type f -links 1 \) -execdir chown -h umpi: {} +
}

make_hotspot_profile() {
    [ ! -e $PROFILE ] || return 0
    mkdir -p "${PROFILE%/*}"
    (umask 077 && /usr/lib/umpi/bin/hotspot-profile >$PROFILE.part)
    mv $PROFILE.part $PROFILE
    nmcli connection load $PROFILE 2>/dev/null || true # or it is read when NetworkManager starts
}

enable_i2c() {
    [ -f $BOOT_CONFIG ] && command -v raspi-config >/dev/null || return 0
    raspi-config nonint do_i2c 0
    # At 400 kHz, a frame takes a quarter of the time.
    grep -q '^[^#]*i2c_arm_baudrate' $BOOT_CONFIG ||
        printf '\n[all]\ndtparam=i2c_arm_baudrate=400000\n' >>$BOOT_CONFIG
}

if [ "$1" = configure ]; then
    remove_the_scripts_umpi
    make_user
    make_hotspot_profile
    enable_i2c
fi
py3compile --package umpi /usr/lib/umpi # the service may not write there
if deb-systemd-helper --quiet was-enabled umpi.service; then
    deb-systemd-helper enable umpi.service >/dev/null
fi
if is_booted; then
    systemctl daemon-reload
    deb-systemd-invoke restart umpi.service || echo "Umpi has not started. Run: sudo umpi doctor"
fi
