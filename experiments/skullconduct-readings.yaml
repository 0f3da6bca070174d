# The paper leaves open whether its MFCCs are framed, and what its distance is.
# This sets the readings side by side, on simulated skulls.
title: Readings of SkullConduct's method
dataset:
  simulate: skull
audio:
  start: onset
  length: 1s
protocol:
  type: leave-one-user-out
sweep:
  system.features:
    whole signal: {preset: skullconduct}
    framed and pooled: {preset: skullconduct, frame: 25ms, window: hamming, pool: mean}
    frame by frame: {preset: skullconduct, frame: 25ms, window: hamming}
  system.classifier:
    L1: {type: knn, distance: manhattan}
    Euclidean: {type: knn, distance: euclidean}
baseline: {system.features: whole signal, system.classifier: L1}
