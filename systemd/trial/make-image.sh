#!/bin/bash
# Makes the disk, kernel and initrd of an arm64 Debian that looks like Raspberry Pi OS to the
# package. Usage: make-image.sh RELEASE FOLDER MIRROR DEPENDS. Its first boot finishes the disk.
set -euo pipefail
release=$1 work=$2 mirror=$3 depends=$4
here=$(dirname "$(readlink -f "$0")")
root=$work/root

readonly TOOLS=(systemd-sysv udev dbus sudo kmod iproute2 iw busybox nftables)
readonly KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

apt_in_root() {
    APT_CONFIG=$work/apt.conf apt-get --quiet --yes --no-install-recommends "$@"
}

# Usage: stand_in PACKAGE DEPENDS MODULE, with the module's text on standard input.
stand_in() {
    install -D -m 0644 /dev/stdin "$work/$1/usr/lib/python3/dist-packages/$3.py"
    printf 'Package: %s\nVersion: 99\nArchitecture: all\nDepends: %s\nMaintainer: Umpi\nDescription: stand-in\n' \
        "$1" "$2" | install -D -m 0644 /dev/stdin "$work/$1/DEBIAN/control"
    dpkg-deb --build "$work/$1" "$root/srv/$1.deb"
}

rm -rf --one-file-system "$work"
mkdir -p "$work"
debootstrap --foreign --arch=arm64 --variant=minbase "$release" "$root" "$mirror"
mkdir -p "$root/srv"

stand_in python3-picamera2 "python3-numpy, python3-pil" picamera2 <<'PYTHON'
"""Like the real one, this loads only beside the system's numpy. It finds no camera."""
import numpy

if not numpy.__file__.startswith("/usr/lib/python3/dist-packages/"):
    raise ValueError("numpy.dtype size changed")


class Picamera2:
    global_camera_info = list
PYTHON
stand_in python3-lgpio python3 lgpio <<'PYTHON'
"""Like the real one, this loads only in a writable folder. It finds no chip."""
open(".lgd-nfy0", "w").close()
SET_PULL_NONE, RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 128, 1, 2, 3
error = OSError


def gpiochip_open(chip):
    raise error("can not open gpiochip")
PYTHON
printf '#dtparam=i2c_arm=on\n[cm4]\notg_mode=1' |
    install -D -m 0644 /dev/stdin "$root/boot/firmware/config.txt"
install -m 0755 /dev/stdin "$root/usr/bin/raspi-config" <<'SCRIPT'
#!/bin/sh
[ "$*" = "nonint do_i2c 0" ] && sed -i 's/^#dtparam=i2c_arm=on/dtparam=i2c_arm=on/' /boot/firmware/config.txt
SCRIPT

# The machine has no network, so all that it will install is fetched here.
mkdir -p "$root"/srv/apt/{lists,archives}/partial "$root/etc/apt/apt.conf.d"
echo "deb [signed-by=$KEYRING] $mirror $release main" >"$root/srv/apt/sources.list"
touch "$work/status"
apt_settings() {
    echo "Dir::Etc::SourceList \"$1/srv/apt/sources.list\"; Dir::Etc::SourceParts \"-\";"
    echo "Dir::State::Lists \"$1/srv/apt/lists\"; Dir::Cache::Archives \"$1/srv/apt/archives\";"
    echo 'Acquire::Languages "none"; APT::Install-Recommends "false";'
}
apt_settings "" >"$root/etc/apt/apt.conf.d/trial"
apt_settings "$root" >"$work/apt.conf"
echo "APT::Architecture \"arm64\"; APT::Architectures {\"arm64\";}; Dir::Etc::Parts \"-\";
Dir::State::Status \"$work/status\"; Dir::Cache \"$work\"; APT::Sandbox::User \"root\";" >>"$work/apt.conf"
needs="$(sed -E 's/python3-(picamera2|lgpio),//g' <<<"$depends")$(printf ', %s' "${TOOLS[@]}")"
echo "$needs" >"$root/srv/needs"
apt_in_root update
apt_in_root satisfy --download-only "$needs"

# The kernel is only unpacked: building its initrd would take an emulated machine minutes.
kernel=$(APT_CONFIG=$work/apt.conf apt-cache depends linux-image-arm64 | grep -om1 'linux-image-[0-9]\S*')
(cd "$work" && apt_in_root download "$kernel" busybox-static)
dpkg-deb --extract "$work"/linux-image-*.deb "$work/kernel"
dpkg-deb --extract "$work"/busybox-static_*.deb "$work/busybox"
cp "$work"/kernel/boot/vmlinuz-* "$work/vmlinuz"
version=${kernel#linux-image-}
mkdir -p "$root/usr/lib/modules" "$work"/initrd/{dev,root}
mv "$(find "$work/kernel" -path "*/modules/$version")" "$root/usr/lib/modules"
depmod --basedir "$root" "$version"
cp "$(find "$work/busybox" -path '*/bin/busybox')" "$work/initrd"
{
    echo '#!/busybox sh'
    modprobe --dirname "$root" --set-version "$version" --show-depends --all \
        virtio_pci virtio_blk crc32c ext4 | awk '$1 == "insmod" && !seen[$2]++ {print $2}' |
        while read -r module; do
            xz --decompress --force --stdout "$module" >"$work/initrd/${module##*/}.elf"
            echo "/busybox insmod /${module##*/}.elf"
        done
    echo '/busybox mount -t devtmpfs dev /dev && /busybox mount -t ext4 /dev/vda /root'
    echo '/busybox mount --move /dev /root/dev'
    # shellcheck disable=SC2016 # the kernel's command line sets it
    echo 'exec /busybox switch_root /root "${first:-/sbin/init}"'
} | install -m 0755 /dev/stdin "$work/initrd/init"
(cd "$work/initrd" && find . | cpio --quiet --create --format newc) >"$work/initrd.cpio"

install -m 0755 "$here/first-boot.sh" "$root/first-boot"
mke2fs -q -t ext4 -d "$root" "$work/disk.part" 4G
rm -rf --one-file-system "$root" "$work/kernel"
