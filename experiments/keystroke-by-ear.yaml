# Typing rhythm without a key logger: the timings are measured from the sound. The typists are simulated.
# With --data, it runs on recordings that have a key log, keys.csv, beside them, which also gives
# the number of presses. Without a log, write {preset: timings, presses: N}.
title: Typing rhythm by ear
dataset:
  simulate: keystroke
  table: timings.csv # with --data, a key log named keys.csv takes its place
protocol:
  type: session-split
  train: [3, 4]
  user_folds: 2 # each half of the users is the other's background, which takes about 20 users
metrics:
  headline: eer
sweep:
  system:
    mfccs: &mfccs
      audio: {rate: 16000}
      features: {preset: htk}
      classifier: {type: gmm-ubm, mixtures: 64}
    heard: &heard
      features: {preset: timings}
      classifier: {type: student-t}
    fused:
      fuse: {mfccs: *mfccs, heard: *heard}
    logged:
      features: {preset: logged-timings}
      classifier: {type: student-t}
baseline: {system: mfccs}
