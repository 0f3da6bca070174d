# Pleva et al.'s best model under their four protocols.
# The paper's recordings are not public, so this runs on simulated typists.
# For your own: earmark record keystroke --out FOLDER, and then earmark run keystroke --data FOLDER
title: Pleva et al. 2015, one state of 256 Gaussians
record: # the paper's microphone stood 10 cm from the keyboard
  task: typing
  phrase: password
  sessions: 4
  takes: 25
  between: Take a short break.
  ask: {age: number, gender: [female, male, other]}
dataset:
  simulate: keystroke
audio:
  rate: 16000
  offset: keep # as HTK does
system:
  features: {preset: htk}
  classifier: {type: hmm, states: 1, mixtures: 256, min_occupancy: 0.001} # HTK keeps every Gaussian
sweep:
  protocol:
    1 session: {type: session-split, train_sessions: 1}
    2 sessions: {type: session-split, train_sessions: 2}
    3 sessions: {type: session-split, train_sessions: 3}
    random quarter: {type: random-split, test_share: 25%}
published:
  source: Pleva, Kiktova, Juhar and Bours, AEEE 13(4), 2015
  figures:
    - {metric: accuracy, at: {protocol: 1 session}, value: 90.62%}
    - {metric: accuracy, at: {protocol: 1 session, fold: 2}, value: 92.91%}
    - {metric: accuracy, at: {protocol: 1 session, fold: 4}, value: 88.93%}
    - {metric: accuracy, at: {protocol: 2 sessions}, value: 95.64%}
    - {metric: accuracy, at: {protocol: 3 sessions}, value: 97.03%}
    - {metric: accuracy, at: {protocol: random quarter}, value: 99.33%}
