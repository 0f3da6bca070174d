# SkullConduct's method and protocol on real ears: 93 listeners, 5 headphone fittings each.
# Each impulse response is rendered into 1 s of one white-noise probe, with noise 40 dB down.
title: SkullConduct's method on real ears
dataset:
  name: ari-hpir
  render: {probe: white, length: 1s, snr: 40}
audio:
  channel: left
system:
  features: {preset: skullconduct}
  classifier: {type: knn, k: 1, distance: manhattan}
protocol:
  type: leave-one-user-out
  train_sessions: 1
