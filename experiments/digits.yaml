# Pleva et al.'s pipeline on real speech, with the digit in the part of the session.
# The reference figures are HTK 3.4.1's on the same files, with the same training recipe.
title: Speakers of spoken digits, beside HTK
dataset:
  name: fsdd
audio:
  rate: 8000
  offset: keep # as HTK does
system:
  features: {preset: htk}
protocol:
  type: session-split
  train: [0, 1, 2, 3, 4]
sweep:
  system.classifier:
    1x1: {type: hmm, states: 1, mixtures: 1}
    1x16: {type: hmm, states: 1, mixtures: 16}
    1x64: {type: hmm, states: 1, mixtures: 64}
    3x16: {type: hmm, states: 3, mixtures: 16}
published:
  source: HTK 3.4.1 on the Free Spoken Digit Dataset
  figures:
    - {metric: accuracy, at: {system.classifier: 1x1}, value: 73.0%, tolerance: 2%}
    - {metric: accuracy, at: {system.classifier: 1x16}, value: 85.4%, tolerance: 2%}
    - {metric: accuracy, at: {system.classifier: 1x64}, value: 84.3%, tolerance: 2%}
    - {metric: accuracy, at: {system.classifier: 3x16}, value: 85.8%, tolerance: 2%}
