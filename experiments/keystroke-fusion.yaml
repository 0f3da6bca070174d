# Typing sound, key timings and both together, on simulated typists.
# The weights of the fusion are learnt from the background users.
title: Typing sound fused with key timings
dataset:
  simulate: keystroke
  table: timings.csv # with --data, a key log named keys.csv takes its place
protocol:
  type: session-split
  train: [1]
  user_folds: 2 # each half of the users is the other's background, which takes about 20 users
metrics:
  headline: eer
sweep:
  system:
    sound: &sound
      audio: {rate: 16000}
      features: {preset: htk}
      classifier: {type: gmm-ubm, mixtures: 64}
      normalise: {type: as-norm}
    timing: &timing
      features: {preset: logged-timings}
      classifier: {type: student-t}
    fused:
      fuse: {sound: *sound, timing: *timing}
baseline: {system: sound}
published:
  source: Pleva, Bours, Ondas and Juhar, 2017, with their own data and systems
  figures:
    - {metric: eer, at: {system: sound}, value: 8.99%}
    - {metric: eer, at: {system: timing}, value: 9.73%}
    - {metric: eer, at: {system: fused}, value: 4.65%}
