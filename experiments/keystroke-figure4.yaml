# The whole grid of Pleva et al.'s Figure 4, on simulated typists: 25 models under 15 splits.
# It is long; "earmark plan keystroke-figure4" says how long.
title: Pleva et al. 2015, Figure 4
dataset:
  simulate: keystroke
audio:
  rate: 16000
  offset: keep # as HTK does
system:
  features: {preset: htk}
  classifier: {type: hmm, search: pruned, min_occupancy: 0.001} # HTK has no least occupancy
sweep:
  protocol:
    1 session: {type: session-split, train_sessions: 1}
    2 sessions: {type: session-split, train_sessions: 2}
    3 sessions: {type: session-split, train_sessions: 3}
    random quarter: {type: random-split, test_share: 25%}
  system.classifier.mixtures: [64, 128, 256, 512, 1024]
  system.classifier.states: [1, 2, 3, 4, 5]
plot: {x: system.classifier.states, lines: system.classifier.mixtures, panels: protocol}
published:
  source: Pleva, Kiktova, Juhar and Bours, AEEE 13(4), 2015
  figures:
    - {metric: accuracy, at: {protocol: 1 session, system.classifier.states: 1, system.classifier.mixtures: 256}, value: 90.62%}
    - {metric: accuracy, at: {protocol: 2 sessions, system.classifier.states: 1, system.classifier.mixtures: 256}, value: 95.64%}
    - {metric: accuracy, at: {protocol: 3 sessions, system.classifier.states: 1, system.classifier.mixtures: 256}, value: 97.03%}
    - {metric: accuracy, at: {protocol: random quarter, system.classifier.states: 1, system.classifier.mixtures: 256}, value: 99.33%}
