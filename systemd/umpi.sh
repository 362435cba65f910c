#!/bin/bash
# `umpi` on an installed Pi. doctor, report and run work on the service's data, as its user and
# never as root. Other commands, and any command given an UMPI_HOME, run as the caller.
set -euo pipefail

readonly PROGRAM=/usr/lib/umpi/bin/umpi
readonly DATA=/var/lib/umpi

as_service() {
    (cd "$scratch" && runuser -u umpi -- env UMPI_HOME=$DATA "$PROGRAM" "$@")
}

# The service's user cannot write in the caller's folder, so the archive is handed over.
report() {
    local out=umpi-report.zip options=() name
    while (($#)); do
        case $1 in
            --out) out=${2:?--out needs a file name} && shift ;;
            --out=*) out=${1#*=} ;;
            *) options+=("$1") ;;
        esac
        shift
    done
    if [[ $(realpath -m -- "$out") == "$(realpath -m $DATA)"/* ]]; then
        echo "umpi: $out is where Umpi keeps its own data. Choose another folder." >&2
        exit 2
    fi
    name=$(basename -- "$out")
    as_service report --out="$name" "${options[@]}"
    if [[ -f $scratch/$name ]]; then
        runuser -u umpi -- cat -- "$scratch/$name" |
            runuser -u "${SUDO_USER:-root}" -- dd of="$out" status=none
    fi
}

if [[ -n ${UMPI_HOME:-} || ! ${1:-} =~ ^(doctor|report|run)$ ]]; then
    exec "$PROGRAM" "$@"
fi
if ((EUID != 0)); then
    echo "umpi: this works on the appliance's data. Run: sudo umpi $*" >&2
    exit 2
fi

scratch=$(runuser -u umpi -- mktemp -d -p /var/tmp) # on Trixie, /tmp is in memory
trap 'runuser -u umpi -- rm -rf -- "$scratch"' EXIT
if [[ $1 == report ]]; then
    report "${@:2}"
else
    as_service "$@"
fi
