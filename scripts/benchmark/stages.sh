# shellcheck shell=bash disable=SC2154 # the variables are those of benchmark.sh and lib/measure.sh
# Single stages on one core: Go's benchmarks beside stages_peer.py.

# stage TITLE PEER PACKAGE BENCHMARK UNIT FORMULA takes the peer's line that begins with PEER. The formula converts
# x, the benchmark's figure in that unit.
stage() {
  local peer own
  peer=$(awk -v name="$2" '$1 == name {print $2}' peer-stages.txt)
  warm go test -C "$checkout" -run '^$' -cpu 1 -benchtime 0.5s -bench "$4" "./harness/$3"
  own=$(awk -v unit="$5" '{for (i = 2; i <= NF; i++) if ($i == unit) x = $(i - 1)}
    END {if (x) printf "%.2f", '"$6}" "$scratch/output")
  row "$1" "$peer" "$own" "$(ratio "$peer" "$own")"
}

kernels=$(earmark version | sed 's/.*, \(.*\) kernels.*/\1/')
noise 16k -users 10 -takes 50 -length 3s
"${python[@]}" "$peers/stages_peer.py" 16k >peer-stages.txt
"${python[@]}" "$peers/features_peer.py" >>peer-stages.txt

header Stage Peer earmark Ratio
stage '39 MFCCs from 16 kHz WAVs, µs for a frame, against NumPy' \
  mfcc internal/pipeline MFCCsFromWAVs frames/s '1e6 / x'
for preset in plp lpcc gfcc; do
  stage "\`$preset\`, µs for a frame, against NumPy" $preset feature "Frames/$preset/$kernels" frames/s '1e6 / x'
done
stage "\`spectral\`, µs for a frame, against librosa" spectral feature "Frames/spectral/$kernels" frames/s '1e6 / x'
stage 'Scoring, ns for a frame and a Gaussian, against NumPy' \
  scoring internal/kernel "Gaussians/$kernels/score32" ns/frame/Gaussian x
stage 'Resampling 23 s from 44.1 to 16 kHz, ms, against soxr' \
  resampling audio "Resample$/44100-16000/$kernels" ns/op 'x / 1e6'
stage 'The EER of 10 million scores, s, against NumPy' eer metric 'EEROfTenMillion/few/value' ns/op 'x / 1e9'
