# The settings of best, chosen for each group of listeners on the other groups' trials.
title: Do the settings of best hold when they are not chosen on the tests?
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
  test_audio.noise.snr: [40, 0, -10]
  system.features.gate: [5ms, 10ms]
  system.classifier.shrinkage: [0, 1%]
  system.classifier.freedom: [10, 100]
select: [system.features.gate, system.classifier.shrinkage, system.classifier.freedom]
