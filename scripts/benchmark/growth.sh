# shellcheck shell=bash disable=SC2154 # the variables are those of benchmark.sh and lib/measure.sh
# Every feature and command, on the data in the folder usual and on ten times as much in the folder tenfold.

# make_data FOLDER SCALE
make_data() (
  local scale=$2 typists user session name takes
  mkdir "$1"
  cd "$1" || return
  table 20 4 $((25 * scale)) 30 >table.csv
  noise noise -users 10 -takes $((20 * scale)) -length 3s
  noise responses -users 10 -takes $((3 * scale)) -length 10ms -rate 48000
  key_log 20 4 $((10 * scale)) 11 phrase >phrase.csv
  key_log 20 4 1 $((1000 * scale)) text >text.csv
  noise few -users 4 -takes $((5 * scale)) -length 3s
  encoded few mp3 mp3
  encoded few m4a m4a
  simulated keystroke typists --users $((2 * scale))
  typists=(typists/*/)
  for user in 0 1; do
    for session in 1 2; do
      name=long/u$user/$session/1
      mkdir -p "${name%/*}"
      mapfile -t takes < <(find "${typists[@]:user*scale:scale}" -path "*/$session/*.wav" | sort)
      sox "${takes[@]}" "$name.wav"
      earmark presses "$name.wav" | awk -F, 'NR > 1 {print $1, "key"}' >"$name.keys"
    done
  done
  awk -v lines=$((1000000 * scale)) 'BEGIN {
    for (i = 0; i < lines; i++) print rand() + (i % 100 ? 0 : 0.5), i % 100 ? "nontarget" : "target"
  }' >scores.txt
)

# both cold|warm LABEL COMMAND... runs the command in both folders.
both() {
  local measure=$1 label=$2 usual
  shift 2
  cd "$scratch/usual" && XDG_CACHE_HOME=$PWD/cache "$measure" "$@"
  usual=("$cpu" "$peak")
  cd "$scratch/tenfold" && XDG_CACHE_HOME=$PWD/cache "$measure" "$@"
  row "$label" "${usual[0]}" "$cpu" "$(ratio "$cpu" "${usual[0]}")" "${usual[1]}" "$peak"
}

# grow cold|warm LABEL ARGUMENT... does that for earmark.
grow() { both "$1" "$2" earmark "${@:3}"; }

# setting DATA SETTING... runs the experiment DATA.yaml with those settings.
setting() {
  local data=$1 label
  shift
  printf -v label "\`%s\`, " "$@"
  grow cold "${label}on $data" run "$data.yaml" --no-report "${@/#/--set=}"
}

make_data usual 1
make_data tenfold 10
sync
pooled='{features: {preset: htk, pool: mean-sd}, classifier: {type: lda}}'
echo "{dataset: {path: table.csv}, system: {classifier: {type: template}}, protocol: {train: [1, 2]}}" >table.yaml
for data in noise responses typists long few mp3 m4a; do
  echo "{dataset: {path: $data}, system: $pooled, protocol: {train: [1]}}" >$data.yaml
done
echo "{dataset: {keys: phrase.csv}, system: {features: {preset: logged-timings}}, protocol: {train: [1, 2]}}" >phrase.yaml
echo "{dataset: {keys: text.csv, cut: {at: keys, count: 100}}, protocol: {train: [1, 2]},
  system: {features: {preset: keystrokes}, classifier: {type: digraph}}}" >text.yaml
cp ./*.yaml usual
cp ./*.yaml tenfold

header 'Feature or command' 'Usual, CPU s' 'Ten times, CPU s' Growth 'Usual, MB' 'Ten times, MB'
setting noise audio.offset=remove
setting noise audio.offset=keep
setting noise 'system.augment=[{noise: {snr: 20}}, {noise: {snr: 10}}]'
setting noise 'system={features: {preset: htk}, classifier: {type: hmm}}'
setting noise 'system={features: {preset: htk}, classifier: {type: gmm-ubm, mixtures: 16}}'
for preset in plp lpcc gfcc spectral; do
  setting noise system.features.preset=$preset
done
setting noise system.features.pool=stats
setting noise 'system.features={join: [{preset: htk}, {preset: plp}], pool: mean-sd}'
for data in few mp3 m4a; do
  grow cold "\`run\`, on $data" run $data.yaml --no-report
done
setting long 'dataset.cut={at: windows, length: 3s, hop: 1s}'
setting long 'dataset.cut={at: windows, length: 3s, hop: 100ms}'
setting long 'dataset.cut={at: presses}'
setting long 'dataset.cut={at: marks, marks: "{path}.keys"}'
setting responses 'dataset.render={length: 1s}'
setting responses 'dataset.render={length: 1s, drift: 100}'
setting responses 'dataset.render={length: 1s}' 'system.features={preset: response}'
setting responses 'dataset.render={length: 1s, drift: 100}' 'system.features={preset: response}'
setting typists 'system.features={preset: timings, presses: 8}'
setting phrase system.classifier.type=student-t
setting text 'system.normalise={type: as-norm}'
setting text 'sweep={test_keys: [25, 50, 100]}'
for classifier in template knn lda logistic svm one-class-svm forest plda student-t; do
  setting table system.classifier.type=$classifier
done
setting table protocol.user_folds=2 'system.normalise={type: as-norm}'
setting table protocol.train_takes=5 protocol.repeats=10
setting table protocol.users=10 protocol.repeats=10
setting table protocol.attempts=3
setting table 'protocol.train_where={posture: [sitting]}' 'protocol.test_where={posture: [walking]}'
setting table 'protocol.attacks={label: kind, values: [replay]}'
setting table protocol.leaks=drop
setting table 'metrics.by=[posture]'
setting table 'metrics.by=[hand]'
setting table 'protocol={train_sessions: 1, only_later: true}' 'metrics.by=[lag]'
setting table metrics.importance=true
setting table 'metrics.populations=[100, 1000]'
setting table 'sweep={system.classifier.type: [template, lda]}' 'baseline={system.classifier.type: lda}' margin=2%

grow cold "\`run\` with its report, on table" run table.yaml --out first
grow warm "\`run\` another classifier, on table" \
  run table.yaml --out second --set system.classifier.type=lda --no-report
grow warm "\`report\` of that run" report second
grow warm "The same with \`plot.band\` and \`plot.pseudonyms\`" \
  report second --set plot.band=true --set plot.pseudonyms=true
grow warm "\`compare\` those runs" compare first second
grow warm "\`power\` from one of them" power first
grow warm "\`export\` one of them as CSV" export first --format csv
grow cold "\`prepare\`, on noise" prepare noise.yaml --out prepared
for size in usual tenfold; do
  awk 'NR > 1 {$0 = $0 rand()} 1' ../$size/prepared/trials.csv >../$size/scored.csv
done
setting noise 'system={scores: scored.csv}'
grow cold "\`scores\`, on a million lines" scores scores.txt
grow cold "\`presses\`, on one recording of long" presses long/u0/1/1.wav
grow cold "\`features\`, on the same" features long/u0/1/1.wav
grow cold "\`inspect\`, on typists" inspect typists
grow cold "\`init\`, on typists" init typists --out -
grow cold "\`init\`, on table" init table.csv --out -
grow cold "\`inspect\`, on text" inspect text.csv
grow cold "\`init\`, on text" init text.csv --out -
grow cold "\`plan\`, on noise" plan noise.yaml
grow cold "\`submit --print\`, on noise" submit noise.yaml --print
grow cold "\`enroll\`, on noise" enroll noise.yaml
grow cold "\`identify\` one take with that model" identify noise.model noise/u0/1/0.wav
grow cold "\`enroll\`, on table" enroll table.yaml
grow cold "\`identify\` every row of table" identify table.model table.csv
grow cold "\`enroll\`, on text" enroll text.yaml
grow cold "\`identify\` every take of text" identify text.model text.csv
both cold "\`record\` one session of typists, sent by \`curl\`" "$checkout/scripts/benchmark/lib/send.sh" typists
rm -rf "$scratch"/{usual,tenfold}
