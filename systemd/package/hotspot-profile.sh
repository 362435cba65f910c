#!/bin/sh
# Prints a new NetworkManager profile for Umpi's own Wi-Fi, with a random name and password.
set -eu

# Capitals and digits, so that both fit a QR code that the OLED can show; and none that look alike.
random() { LC_ALL=C tr -dc 'A-HJKMNP-Z2-9' </dev/urandom | head -c "$1"; }

# The Pi's chip fails as an access point with PMF, and left alone it may pick channel 13, which
# some phones lack. "shared" would also route guests to any other network: the rule forbids that.
nmcli --offline connection add type wifi ifname wlan0 con-name umpi-hotspot autoconnect no \
    ssid "Umpi$(random 2)" wifi.mode ap wifi.band bg wifi.channel 6 \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
    wifi-sec.pmf disable wifi-sec.psk "$(random 10)" \
    ipv4.method shared ipv4.addresses 10.42.0.1/24 ipv6.method disabled \
    ipv4.routing-rules 'priority 100 from 0.0.0.0/0 iif wlan0 type prohibit'
