#!/usr/bin/env bash
# Sends the first session of each simulated typist to "earmark record", as its page does: send.sh FOLDER.
set -euo pipefail
takes=("$1"/*/1/*.wav)
coproc earmark record skullconduct --out "$(mktemp -d -p .)/study" 2>/dev/null \
  --set "record={task: prompt, prompts: [Type], length: 5s, sessions: 1, takes: ${#takes[@]}}"
read -r address <&"${COPROC[0]}"
trap 'kill "$COPROC_PID"; wait' EXIT

user=$(curl -fsS "${address}participants" -d '{"agreed": true}' | sed 's/.*"user":"\([^"]*\)".*/\1/')
for i in "${!takes[@]}"; do
  {
    echo "{\"user\": \"$user\", \"session\": 1, \"take\": $((i + 1)), \"rate\": 44100, \"channels\": 1}"
    sox "${takes[i]}" -t f32 -
  } | curl -fsS "${address}takes" --data-binary @-
done
