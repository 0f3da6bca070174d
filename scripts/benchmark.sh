#!/usr/bin/env bash
# Measures earmark and rewrites the tables of docs/speed.md: benchmark.sh [SECTION...].
# A section is a file of scripts/benchmark, which prints a table. Without names, all run but arm64 and figure4.
#
# It needs GNU time, sox, ffmpeg, curl and about 6 GB under TMPDIR. PYTHON names an interpreter that has numpy, scipy,
# librosa, soundfile, soxr and scikit-learn. EARMARK_DATA names the folder that "earmark fetch" has filled.
# The results of the shipped experiments stay in results/runs, for "go run ./scripts/results -runs results/runs".
set -euo pipefail
export LC_ALL=C
checkout=$(realpath "$(dirname "$0")/..")
EARMARK_DATA=$(realpath "${EARMARK_DATA:?name the folder of the public datasets}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -C "$checkout" -o "$scratch/bin/" ./harness/cmd/earmark ./scripts/{fill,noises,unflac}
PATH=$scratch/bin:$PATH

machine() {
  local processor memory
  processor=$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)
  memory=$(awk '/^MemTotal/ {printf "%.0f", $2 * 1024 / 1e9}' /proc/meminfo)
  printf '\nMeasured on %s cores of %s with %s GB, by %s.\n' "$(nproc)" "$processor" "$memory" "$(earmark version)"
}

[ $# -gt 0 ] || set -- peers stages growth reuse formats large experiments
set +e # a section that fails must not end the others
for section in "$@"; do
  started=$SECONDS
  (
    set -e
    # shellcheck source=scripts/benchmark/lib/measure.sh
    source "$checkout/scripts/benchmark/lib/measure.sh"
    # shellcheck source=scripts/benchmark/lib/data.sh
    source "$checkout/scripts/benchmark/lib/data.sh"
    cd "$scratch"
    # shellcheck source=/dev/null
    source "$checkout/scripts/benchmark/$section.sh"
    machine
  ) | tee "$scratch/table.md"
  if [ "${PIPESTATUS[0]}" != 0 ] || ! fill "$checkout/docs/speed.md" "$section" <"$scratch/table.md"; then
    echo "the section $section, whose old table stays" >>"$scratch/failures"
  fi
  printf '%s took %d s\n\n' "$section" $((SECONDS - started))
done
if [ -e "$scratch/failures" ]; then
  sed 's/^/Failed: /' "$scratch/failures" >&2
  exit 1
fi
