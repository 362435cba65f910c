#!/bin/bash
# Prints both readers' answers for the example photos. Usage: read-examples.sh PYTHON
set -euo pipefail
UMPI_HOME=$(mktemp -d)
export UMPI_HOME
trap 'rm -rf "$UMPI_HOME"' EXIT

# Status 1 only says that a foul was seen.
umpi() { "$python" -m companion "$@" || (($? == 1)); }

python=$1
photos=$("$python" -c 'import companion; print(*companion.__path__)')/examples
umpi learn "$photos/ink-stamps.jpg" --out "$UMPI_HOME/taught.json" >&2
umpi sheets --json --limit 5 --kit "$UMPI_HOME/taught.json" "$photos"/ink-turn-*.jpg
umpi sheets --json --limit 5 "$photos/ink-turn-1.jpg"
umpi layout --json --empty "$photos/shape-empty.jpg" "$photos"/shape-{circle,move-{1..4},flipped}.jpg
