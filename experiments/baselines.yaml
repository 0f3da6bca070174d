# The usual features and classifiers on the same folds, as a leaderboard. For your own recordings:
#   earmark run baselines --data FOLDER
# Nothing is tuned to the data, and the features cover all frequencies that the recordings have.
title: The usual features and classifiers
dataset:
  simulate: keystroke
  users: 10
protocol:
  type: session-split
  train_sessions: 1
sweep:
  system.features:
    mfcc: {preset: htk, pool: mean-sd}
    lfcc: {preset: htk, scale: linear, pool: mean-sd}
    plp: {preset: plp, pool: mean-sd}
    lpcc: {preset: lpcc, pool: mean-sd}
    gfcc: {preset: gfcc, pool: mean-sd}
    spectral: {preset: spectral, octaves: 5, pool: mean-sd} # the sixth octave needs a rate above 12.8 kHz
    bands: {preset: bands}
    mfcc frames: {preset: htk}
  system.classifier:
    knn: {type: knn, standardise: true}
    lda: {type: lda}
    logistic: {type: logistic}
    svm: {type: svm}
    forest: {type: forest}
    gmm-ubm: {type: gmm-ubm, mixtures: 32}
skip:
  - {system.features: mfcc, system.classifier: gmm-ubm}
  - {system.features: lfcc, system.classifier: gmm-ubm}
  - {system.features: plp, system.classifier: gmm-ubm}
  - {system.features: lpcc, system.classifier: gmm-ubm}
  - {system.features: gfcc, system.classifier: gmm-ubm}
  - {system.features: spectral, system.classifier: gmm-ubm}
  - {system.features: bands, system.classifier: gmm-ubm}
  - {system.features: mfcc frames, system.classifier: knn}
  - {system.features: mfcc frames, system.classifier: lda}
  - {system.features: mfcc frames, system.classifier: logistic}
  - {system.features: mfcc frames, system.classifier: svm}
  - {system.features: mfcc frames, system.classifier: forest}
plot: {leaderboard: true}
