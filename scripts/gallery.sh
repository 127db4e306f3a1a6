#!/usr/bin/env bash
# Runs examples and draws the README's gallery from them, into docs/gallery. `make gallery` builds the command first.
# Runs are kept in build/gallery, so drawing again is quick; delete it when an example changes.
set -euo pipefail
cd "$(dirname "$0")/.."

tumble=${TUMBLE_COMMAND:-build/bin/tumble}

# picture EXAMPLE END_TIME [OPTIONS OF RENDER...]
picture() {
    local results=build/gallery/$1.out
    "$tumble" run "examples/$1.yaml" --output "$results" --set "time.end=$2" --resume --quiet
    "$tumble" render "$results" --output "docs/gallery/$1.png" --size 480x320 --samples 32 --overwrite "${@:3}"
}

mkdir -p docs/gallery
picture wrecking_ball 1.95 --no-legend --azimuth -2.3 --zoom 0.95
picture mixer 0.6 --target 0,0,0.04 --zoom 1.9
picture drum 1.5 --colour speed --azimuth -1.35 --elevation 0.2
picture spin_up 50400 --colour speed --elevation 0.5
picture merger 22 --elevation 1.1
picture wheel 2 --colour radius
