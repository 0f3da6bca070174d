# Users enrol in quiet and are tested in noise. For a noise of your own:
#   earmark run ears-noise --set test_audio.noise.type=file --set test_audio.noise.file=cafe.wav
title: How much does noise in the tests cost?
dataset:
  name: ari-hpir
  render: {probe: white, length: 1s, snr: 40}
audio:
  channel: left
protocol:
  type: session-split
  train_sessions: 1
  user_folds: 5
metrics:
  headline: eer
sweep:
  test_audio.noise.snr: [40, 30, 20, 10, 0]
  test_audio.noise.type: [white, pink]
  system:
    paper:
      features: {preset: skullconduct}
      classifier: {type: knn, k: 1, distance: manhattan}
    best:
      features: {preset: bands, filters: 40, low: 0}
      classifier: {type: plda, shrinkage: 1%}
    robust:
      # It leaves out the bands that noise fills first, and trusts small differences less.
      features: {preset: bands, filters: 32, low: 1000, high: 16000}
      classifier: {type: plda, shrinkage: 10%}
plot: {x: test_audio.noise.snr, lines: system, panels: test_audio.noise.type}
