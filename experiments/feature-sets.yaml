# Several feature sets on the same folds of simulated typing sounds, each compared with HTK's MFCCs.
title: Which features suit typing sounds?
dataset:
  simulate: keystroke
audio:
  rate: 16000
system:
  classifier: {type: hmm, states: 1, mixtures: 32}
protocol:
  type: session-split
  train: [1, 2]
sweep:
  system.features:
    mfcc: {preset: htk}
    mfcc without deltas: {preset: htk, deltas: 0}
    mfcc less its mean: {preset: htk, normalise: mean}
    lfcc: {preset: htk, scale: linear}
    log mel bands: {preset: htk, cepstra: 0, lifter: 0, deltas: 0}
    librosa: {preset: librosa}
    plp: {preset: plp}
    lpcc: {preset: lpcc}
    gfcc: {preset: gfcc}
    spectral: {preset: spectral, frame: 25ms, hop: 10ms, align: start}
    mfcc and spectral:
      join: [{preset: htk}, {preset: spectral, frame: 25ms, hop: 10ms, align: start}]
baseline: {system.features: mfcc}
