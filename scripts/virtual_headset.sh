#!/usr/bin/env bash
# Runs a command with virtual headsets. What is played to speakerN is convolved with the N-th impulse response
# (first channel, 48 kHz), and comes back from micN. The first pair is the default.
# Usage: virtual_headset.sh IR.wav... -- COMMAND [ARG...]
# Needs Debian's pipewire, wireplumber and pulseaudio-utils. Set QUANTUM=4096 on a busy machine.
set -eu
headsets='' n=0
while [ "${1:?usage: virtual_headset.sh IR.wav... -- COMMAND}" != -- ]; do
  n=$((n + 1))
  # The gain undoes the +3 dB of mixing Chromium's two equal channels down to mono.
  headsets+="
  { name = libpipewire-module-filter-chain  args = {
      audio.position = [ MONO ]
      filter.graph = { nodes = [ { type = builtin  name = ear  label = convolver
                                   config = { filename = \"$(realpath "$1")\"  channel = 0  gain = 0.70710678 } } ] }
      capture.props = { node.name = speaker$n  node.description = speaker$n  media.class = Audio/Sink
                        priority.session = $((1000 - n)) }
      playback.props = { node.name = mic$n  node.description = mic$n  media.class = Audio/Source
                         priority.session = $((2000 - n)) } } }"
  shift
done
shift
dir=$(mktemp -d); pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true; wait; rm -rf "$dir"' EXIT
export XDG_RUNTIME_DIR=$dir XDG_STATE_HOME=$dir XDG_CONFIG_HOME=$dir PULSE_SERVER=unix:$dir/pulse/native
q=${QUANTUM:-1024}

cat >"$dir/rig.conf" <<CONF
context.properties = { core.daemon = true  core.name = pipewire-0  support.dbus = false
  default.clock.rate = 48000  default.clock.quantum = $q
  default.clock.min-quantum = $q  default.clock.max-quantum = $q }
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert  support.* = support/libspa-support }
context.modules = [
  { name = libpipewire-module-rt  args = { rt.prio = 20 }  flags = [ ifexists nofail ] }
  { name = libpipewire-module-protocol-native }
  { name = libpipewire-module-access }
  { name = libpipewire-module-metadata }
  { name = libpipewire-module-spa-node-factory }
  { name = libpipewire-module-client-node }
  { name = libpipewire-module-adapter }
  { name = libpipewire-module-link-factory }
  { name = libpipewire-module-session-manager }
  $headsets
  { name = libpipewire-module-protocol-pulse  args = { server.address = [ "unix:native" ] } }
]
context.objects = [ { factory = spa-node-factory
  args = { factory.name = support.node.driver  node.name = clock  priority.driver = 1 } } ]
CONF

# The policy alone needs no D-Bus or hardware, but has to be told to pick default devices.
mkdir -p "$dir/wireplumber/policy.lua.d"
echo 'load_module("metadata") load_module("default-nodes")' >"$dir/wireplumber/policy.lua.d/05-rig.lua"

await() { for _ in {1..300}; do "$@" && return; sleep 0.1; done; cat "$dir/log" >&2; exit 1; }
# A device is listed before it has ports, and a stream that comes in between fails.
ready() {
  [ "$(pactl get-default-source) $(pactl get-default-sink)" = "mic1 speaker1" ] &&
    [ "$(pw-link --input --output | grep -c -e '^speaker.*:playback' -e '^mic.*:capture')" = $((2 * n)) ] &&
    head -c 4 /dev/zero | pacat
} 2>>"$dir/log"
pipewire -c "$dir/rig.conf" >>"$dir/log" 2>&1 & pids+=($!)
await test -S "$dir/pipewire-0"
wireplumber -c policy.conf >>"$dir/log" 2>&1 & pids+=($!)
await ready
"$@"
