# Users enrol in quiet and are tested in noise. The speech comes from fsdd: earmark fetch fsdd
# For a noise of your own:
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
  test_audio.noise.snr: [40, 20, 10, 0, -10]
  test_audio.noise.type: [white, pink, speech]
  system:
    paper:
      features: {preset: skullconduct}
      classifier: {type: knn, k: 1, distance: manhattan}
    best:
      features: {preset: response}
      classifier: {type: uncertain-plda}
plot: {x: test_audio.noise.snr, lines: system, panels: test_audio.noise.type}
