# The system plda of ears-beyond, with its 40 filters spread over each range of frequencies in turn.
title: Which frequencies carry identity?
dataset:
  name: ari-hpir
  render: {probe: white, length: 1s, snr: 40}
audio:
  channel: left
protocol:
  type: session-split
  train_sessions: 1
  user_folds: 5
system:
  features: {preset: bands, filters: 40}
  classifier: {type: plda, shrinkage: 1%}
metrics:
  headline: eer
sweep:
  system.features.low: [0, 1000, 4000, 8000]
  system.features.high: [2000, 4000, 8000, 16000, 24000]
skip:
  - {system.features.low: 4000, system.features.high: 2000}
  - {system.features.low: 4000, system.features.high: 4000}
  - {system.features.low: 8000, system.features.high: 2000}
  - {system.features.low: 8000, system.features.high: 4000}
  - {system.features.low: 8000, system.features.high: 8000}
plot: {x: system.features.high, lines: system.features.low}
