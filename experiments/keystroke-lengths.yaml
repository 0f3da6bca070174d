# SkullConduct's protocol and length sweep, on simulated typing sounds.
title: How much typing is needed?
dataset:
  simulate: keystroke
audio:
  rate: 16000
  start: onset
system:
  features: {preset: htk}
  classifier: {type: hmm, states: 1, mixtures: 32}
protocol:
  type: leave-one-user-out
  train: [1, 2]
sweep:
  audio.length: [2s, 1.5s, 1s, 500ms, 250ms, 100ms]
