# SkullConduct's protocol and length sweep, on simulated typing sounds.
# Pleva et al.'s raw likelihood names the typist, but says little about strangers: it moves more with
# the take than with the model. A ratio against a background model, with normalised scores, removes that.
title: How much typing is needed?
dataset:
  simulate: keystroke
audio:
  rate: 16000
  start: onset
protocol:
  type: leave-one-user-out
  train: [1, 2]
  user_folds: 2
sweep:
  audio.length: [1.4s, 1s, 500ms, 250ms, 100ms]
  system:
    hmm:
      features: {preset: htk}
      classifier: {type: hmm, states: 1, mixtures: 32}
    gmm-ubm:
      features: {preset: htk}
      classifier: {type: gmm-ubm, mixtures: 32}
      normalise: {type: as-norm}
