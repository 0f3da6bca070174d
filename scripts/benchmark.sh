#!/usr/bin/env bash
# Times every command and shipped experiment, with the peers beside them: benchmark.sh [SECTION...].
# The sections are peers, stages, scaling, experiments, commands, studies and stress; figure4 runs only when named.
#
# It needs GNU time, sox, ffmpeg and about 6 GB under TMPDIR. PYTHON names an interpreter that has numpy, scipy,
# librosa, soundfile, soxr and scikit-learn. EARMARK_DATA names the folder of public datasets, if there is one.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -C "$checkout" -o "$scratch/bin/" ./harness/cmd/earmark ./scripts/noises
export PATH=$scratch/bin:$PATH
cd "$scratch"

# row LABEL COMMAND... prints a row of a Markdown table.
row() {
  local label=$1
  shift
  XDG_CACHE_HOME=$scratch/cache command time -o time.txt -f '%e %U %S %M' "$@" >out.txt 2>err.txt || { cat err.txt >&2; return 1; }
  awk -v label="$label" '{printf "| %s | %.2f | %.2f | %.0f |\n", label, $1, $2 + $3, $4 / 1024}' time.txt
}
cold() { rm -rf cache results && sync && row "$@"; }
table() { printf '\n| %s | Wall, s | CPU, s | Peak, MB |\n|---|---|---|---|\n' "$1"; }
python=(env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS=1 "${PYTHON:-python3}")
peers=$checkout/scripts/peers
simulated() { [ -d "$1" ] || earmark simulate "$1" "$1" >/dev/null; }
noise() { [ -d "$1" ] || noises -out "$@"; }

peers() {
  simulated skull && simulated keystroke
  "${python[@]}" "$peers/skull_peer.py" skull framed >/dev/null # fills the page cache and numba's
  table "Beside the peers"
  cold "Seven lengths, SciPy" "${python[@]}" "$peers/skull_peer.py" skull whole
  cold "Seven lengths, earmark" earmark run skullconduct --data skull --no-report
  cold "The same with the report" earmark run skullconduct --data skull
  cold "Seven lengths framed, librosa" "${python[@]}" "$peers/skull_peer.py" skull framed
  cold "Seven lengths framed, earmark" earmark run skullconduct --data skull --no-report --set 'system.features={preset: htk, pool: mean}'
  cold "One cell of Figure 4, NumPy" "${python[@]}" "$peers/keystroke_peer.py" keystroke
  cold "One cell of Figure 4, earmark" earmark run keystroke --data keystroke --no-report --workers 1 --set 'protocol={train: [1, 2, 3]}'
  [ -n "${EARMARK_DATA:-}" ] || return 0
  cat >four.yaml <<'END'
dataset: {name: cmu-keystroke}
protocol: {train: [1, 2, 3, 4]}
sweep: {system.classifier: [{type: lda, shrinkage: 0}, {type: logistic}, {type: svm}, {type: forest}]}
END
  cold "Four classifiers, scikit-learn" "${python[@]}" "$peers/classifier_peer.py" "$EARMARK_DATA"/cmu-keystroke/*.csv
  cold "Four classifiers, earmark" earmark run four.yaml --data "$EARMARK_DATA/cmu-keystroke" --no-report
}

stages() {
  noise 16k -users 10 -takes 50 -length 3s
  printf '\nThe peers:\n'
  "${python[@]}" "$peers/stages_peer.py" 16k
  printf '\nearmark:\n'
  go test -C "$checkout" -p 1 -run '^$' -cpu 1 -bench 'FromWAVs|Gaussians|Resample$|EEROfTenMillion' \
    ./harness/{internal/pipeline,internal/kernel,audio,metric} | grep '^Benchmark'
}

scaling() {
  table "Scaling"
  cold "keystroke with 16 users, one worker" earmark run keystroke --set dataset.users=16 --workers 1
  cold "keystroke with 16 users, two workers" earmark run keystroke --set dataset.users=16 --workers 2
  row "keystroke again, from the cache" earmark run keystroke --set dataset.users=16 --workers 2
  for takes in 50 500; do
    noise "takes$takes" -users 10 -takes $takes -length 3s
    cold "hmm on $((20 * takes)) takes" earmark run keystroke --data "takes$takes" --no-report --set 'protocol={}' --set system.classifier.mixtures=64
  done
}

# experiment NAME [FLAG...] sets what plan expects beside what the run takes.
experiment() { cold "$1 ($(earmark plan "$@" 2>/dev/null | sed -n 's/^Expected time: about \(.*\) with.*/\1/p'))" earmark run "$@" --no-report; }

experiments() {
  table "Experiment (what plan expects)"
  for name in skullconduct skullconduct-readings skullconduct-beyond keystroke keystroke-lengths keystroke-fusion keystroke-by-ear \
    feature-sets baselines study; do experiment $name; done
  [ -n "${EARMARK_DATA:-}" ] || return 0
  for name in ears ears-beyond ears-noise ears-probes ears-lengths ears-select ears-bands; do experiment $name --data "$EARMARK_DATA/ari-hpir"; done
  for name in killourhy-maxion timing-beyond; do experiment $name --data "$EARMARK_DATA/cmu-keystroke"; done
  cold "killourhy-maxion with the report" earmark run killourhy-maxion --data "$EARMARK_DATA/cmu-keystroke"
  experiment digits --data "$EARMARK_DATA/fsdd"
}

figure4() { table "Experiment (what plan expects)" && experiment keystroke-figure4; }

commands() {
  table "Command"
  rm -rf skull keystroke ./*.yaml ./*.model probe.wav
  row "simulate skull" earmark simulate skull skull
  row "simulate keystroke" earmark simulate keystroke keystroke
  row "inspect, 5,000 takes" earmark inspect keystroke
  row "init, 5,000 takes" earmark init keystroke
  row "plan keystroke-figure4" earmark plan keystroke-figure4
  row "submit --print, 5,000 takes" earmark submit keystroke --data keystroke --print
  row "list" earmark list
  row "probe" earmark probe --length 1s
  row "features, 23 s" earmark features skull/user01/1/1.wav
  cold "enroll, 10 skulls" earmark enroll skullconduct --data skull --set audio.length=1s
  row "identify, 1 s against 10 skulls" earmark identify skullconduct.model probe.wav
  cold "enroll, 50 typists" earmark enroll keystroke --data keystroke --set audio.length=1s
  row "identify, 1 s against 50 typists" earmark identify keystroke.model keystroke/user01/4/1.wav
  cold "run, 750,000 trials" earmark run keystroke --set 'protocol={}' --set system.classifier.mixtures=1
  row "export them as csv" earmark export results/keystroke --format csv
  awk 'BEGIN {for (i = 0; i < 1e7; i++) print rand() + (i % 100 ? 0 : 0.5), i % 100 ? "nontarget" : "target"}' >scores.txt
  row "scores, 10 M lines" earmark scores scores.txt
  row "cache clear" earmark cache clear
}

# studies times the commands that work on 5,000 takes whose features are cached.
studies() {
  table "Command, on 5,000 takes"
  simulated keystroke
  cat >study.yaml <<'END'
dataset: {path: keystroke}
audio: {rate: 16000}
system: {features: {preset: htk, pool: mean-sd}, classifier: {type: lda}}
protocol: {train: [1, 2]}
END
  rm -rf prepared
  cold "run" earmark run study.yaml --out lda --no-report
  row "run another classifier" earmark run study.yaml --out knn --set system.classifier.type=knn --no-report
  row "prepare" earmark prepare study.yaml --out prepared
  awk 'NR > 1 {$0 = $0 rand()} 1' prepared/trials.csv >scored.csv
  row "run its scores" earmark run study.yaml --out outside --set 'system={scores: scored.csv}' --no-report
  row "report" earmark report lda
  row "compare" earmark compare lda knn
}

stress() {
  table "Inputs that nobody tuned for, with the report"
  local mixture=(keystroke --set 'protocol={}' --set system.classifier.mixtures=4)
  noise short -users 100 -takes 500 -length 100ms
  cold "100,000 files of 0.1 s, hmm" earmark run "${mixture[@]}" --data short
  row "The same, inspect" earmark inspect short
  noise crowd -users 1000 -takes 3 -length 500ms
  cold "1,000 users, leave-one-user-out" earmark run skullconduct --data crowd --set audio.length=500ms
  noise hours -users 2 -takes 1 -length 1h -rate 44100
  cold "Four takes of an hour, hmm" earmark run "${mixture[@]}" --data hours
  cold "The same, one FFT of each" earmark run skullconduct --data hours --set audio.length=1h
  simulated skull
  for format in wav flac; do
    for take in skull/*/*/*.wav; do
      mkdir -p "$format/$(dirname "$take")"
      sox -V1 "$take" -r 96000 -b 24 -c 2 "$format/${take%.wav}.$format"
    done
    cold "Seven lengths at 96 kHz, 24-bit stereo $format" earmark run skullconduct --data $format/skull
  done
  cold "A sweep of 500 points" earmark run skullconduct --data skull --set "audio.length=[$(seq -s, -f %gms 100 100 5000)]" \
    --set 'sweep.system.classifier.k=[1, 2, 3, 4, 5]' --set 'sweep.system.classifier.distance=[manhattan, cosine]'
}

earmark version
[ $# -gt 0 ] || set -- peers stages scaling experiments commands studies stress
for section in "$@"; do "$section"; done
