# shellcheck shell=bash disable=SC2154 # the variables are those of benchmark.sh and lib/measure.sh
# Inputs that strain memory or time, beside what plan expects.

# large TITLE SCORES EXPERIMENT [FLAG...] takes the number of scores, or 0 where they are not what fills the memory.
large() {
  local title=$1 scores=$2
  shift 2
  planned "$@"
  cold earmark run "$@"
  row "$title" "$wall" "${expected[0]}" "$peak" "${expected[1]}" "$(ratio "${peak}e6" "$scores")"
}

echo '{dataset: {path: table.csv}, system: {classifier: {type: template}}}' >table.yaml
mixture=(keystroke --set 'protocol={}' --set system.classifier.mixtures=4)

header Input 'Wall, s' 'Time in the plan' 'Peak, MB' 'Memory in the plan' 'Bytes a score'
table 1000 4 10 30 >table.csv
large 'A table of 1,000 users and 40,000 rows, in 4 sessions' $((4 * 30000 * 1000)) table.yaml
table 50 40 2 30 >table.csv
large "50 users with 40 sessions of 2 takes, \`train_sessions: 2\`" $((40 * 39 * 38 * 2 * 50 * 50 / 2)) \
  table.yaml --set protocol.train_sessions=2
table 20 2 10 1024 >table.csv
large 'Mahalanobis on 1,024 features, 20 users, 10 training takes' 0 \
  table.yaml --set system.classifier.distance=mahalanobis
key_log 100 4 1 25000 text >text.csv
echo '{dataset: {keys: text.csv, cut: {at: keys, count: 500}}, protocol: {train: [1, 2]},
  system: {features: {preset: keystrokes}, classifier: {type: digraph}}}' >text.yaml
large "Ten million keys of 100 users, \`digraph\`" 0 text.yaml

noise hours -users 2 -takes 1 -length 1h -rate 44100
large "Four takes of an hour at 44.1 kHz, \`hmm\`" 0 "${mixture[@]}" --data hours
large 'The same, one FFT of each' 0 skullconduct --data hours --set audio.length=1h
large 'The same in windows of 3 s, one every 250 ms' 0 skullconduct --data hours --set audio.length=3s \
  --set 'dataset.cut={at: windows, length: 3s, hop: 250ms}' --set 'protocol={}' \
  --set 'system={features: {preset: htk, pool: mean-sd}, classifier: {type: lda}}'
noise phone -users 10 -takes 25 -length 2s -rate 48000
encoded phone m4a m4a
large '500 M4A files of 2 s' 0 skullconduct --data m4a --set audio.length=2s
noise short -users 100 -takes 500 -length 100ms
large "100,000 files of 0.1 s, \`hmm\`" 0 "${mixture[@]}" --data short
noise crowd -users 1000 -takes 3 -length 500ms
large "1,000 users, \`leave-one-user-out\`" 0 skullconduct --data crowd --set audio.length=500ms
simulated skull skull
large 'A sweep of 500 points' 0 skullconduct --data skull --set "audio.length=[$(seq -s, -f %gms 100 100 5000)]" \
  --set 'sweep.system.classifier.k=[1, 2, 3, 4, 5]' --set 'sweep.system.classifier.distance=[manhattan, cosine]'
rm -rf hours phone m4a short crowd text.csv
