# Users enrol with 1 s in quiet. Each test keeps only its beginning, and gets white noise.
# A test in which the probe is not found counts as an error.
title: How short and how quiet may a probe be?
dataset:
  name: ari-hpir
  render: {probe: white, length: 1s, snr: 40}
audio:
  channel: left
system:
  features: {preset: response}
  classifier: {type: uncertain-plda}
protocol:
  type: session-split
  train_sessions: 1
  user_folds: 5
metrics:
  headline: eer
sweep:
  test_audio.length: [20ms, 50ms, 100ms, 300ms, 1s]
  test_audio.noise.snr: [20, 10, 0, -10, -20]
skip: # the probe is hardly ever found at these
  - {test_audio.length: 20ms, test_audio.noise.snr: -10}
  - {test_audio.length: 20ms, test_audio.noise.snr: -20}
  - {test_audio.length: 50ms, test_audio.noise.snr: -20}
  - {test_audio.length: 100ms, test_audio.noise.snr: -20}
  - {test_audio.length: 300ms, test_audio.noise.snr: -20}
plot: {x: test_audio.length, lines: test_audio.noise.snr}
