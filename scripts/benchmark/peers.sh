# shellcheck shell=bash disable=SC2154 # the variables are those of benchmark.sh and lib/measure.sh
# Whole jobs, beside the programs of scripts/peers.

# beside JOB PEER [ARGUMENT...] -- ARGUMENT... runs a peer and earmark in turn, three times, and keeps each one's best.
beside() {
  local job=$1 script=() theirs=() ours=()
  shift
  while [ "$1" != -- ]; do script+=("$1") && shift; done
  shift
  for _ in 1 2 3; do
    cold "${python[@]}" "$peers/${script[0]}" "${script[@]:1}"
    theirs+=("$cpu")
    cold earmark run "$@" --no-report
    ours+=("$cpu")
  done
  set -- "$(least "${theirs[@]}")" "$(least "${ours[@]}")"
  row "$job" "$1" "$2" "$(ratio "$1" "$2")"
}

least() { printf '%s\n' "$@" | sort -g | sed -n 1p; }

simulated skull skull
simulated keystroke keystroke
simulated skull two-skulls --users 2
sox keystroke/user01/*/*.wav keystroke/user02/[12]/*.wav typing.wav
cat >four.yaml <<'END'
dataset: {name: cmu-keystroke}
protocol: {train: [1, 2, 3, 4]}
sweep: {system.classifier: [{type: lda, shrinkage: 0}, {type: logistic}, {type: svm}, {type: forest}]}
END
warm "${python[@]}" "$peers/skull_peer.py" two-skulls framed # fills numba's cache

header Job 'Peer, CPU s' 'earmark, CPU s' Ratio
beside "SkullConduct's seven lengths, against SciPy" skull_peer.py skull whole -- skullconduct --data skull
beside "The same with \`{preset: htk, pool: mean}\`, against librosa" skull_peer.py skull framed -- \
  skullconduct --data skull --set 'system.features={preset: htk, pool: mean}'
beside "One cell of Pleva's Figure 4 (50 users, 1 x 256), against NumPy" keystroke_peer.py keystroke -- \
  keystroke --data keystroke --workers 1 --set 'protocol={train: [1, 2, 3]}'
beside "\`lda\`, \`logistic\`, \`svm\` and \`forest\` on \`cmu-keystroke\`, against scikit-learn" \
  classifier_peer.py "$EARMARK_DATA"/cmu-keystroke/*.csv -- four.yaml --data "$EARMARK_DATA/cmu-keystroke"

cold "${python[@]}" "$peers/presses_peer.py" earmark typing.wav
peer=$(awk '$1 == "librosa:" {print $2}' "$scratch/output")
cpu=$(awk '$1 == "earmark:" {print $2}' "$scratch/output")
row "\`presses\` on 150 takes in one WAV, against \`librosa.onset.onset_detect\`" \
  "$peer" "$cpu" "$(ratio "$peer" "$cpu")"
