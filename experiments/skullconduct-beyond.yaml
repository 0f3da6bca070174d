# The system best of ears-beyond, unchanged, beside SkullConduct's method and under its protocol.
# The skulls are simulated. For your own recordings:
#   earmark run skullconduct-beyond --data FOLDER --set dataset.probe=probe.wav
title: The response to the probe, under SkullConduct's protocol
dataset:
  simulate: skull
audio:
  start: onset
protocol:
  type: leave-one-user-out
  train_sessions: 1
sweep:
  audio.length: [23s, 1s, 500ms, 50ms]
  system:
    paper:
      features: {preset: skullconduct}
      classifier: {type: knn, k: 1, distance: manhattan}
    best:
      features: {preset: response}
      classifier: {type: uncertain-plda}
baseline: {system: paper}
plot: {x: audio.length, lines: system}
