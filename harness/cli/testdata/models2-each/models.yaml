# The systems of the models in this folder.
dataset: {path: heard, table: timings.csv, probe: probe.wav}
protocol: {type: session-split, train: [1], user_folds: 2}
sweep:
  system:
    knn: {classifier: {type: knn, k: 2, standardise: true}}
    knn-mahalanobis: {classifier: {type: knn, distance: mahalanobis}}
    knn-lda: {features: &bands {preset: bands, filters: 6}, project: {type: lda}, classifier: {type: knn, distance: cosine}}
    template: {classifier: {type: template, centre: median, scale: mad, distance: cauchy}}
    one-class-svm: {classifier: {type: one-class-svm}}
    svm: {classifier: {type: svm, compress: true}}
    logistic: {classifier: {type: logistic}}
    lda: {classifier: {type: lda}}
    forest: {classifier: {type: forest, trees: 5}}
    plda: {features: *bands, classifier: {type: plda}}
    student-t: &timing {classifier: {type: student-t}}
    hmm: {features: &frames {preset: htk, cepstra: 4, deltas: 0}, classifier: {type: hmm, states: 2, mixtures: 2}}
    gmm-ubm: {features: *frames, classifier: {type: gmm-ubm, mixtures: 4}}
    as-norm: &sound {features: *frames, classifier: {type: gmm-ubm, mixtures: 4}, normalise: {type: as-norm}}
    fusion: {fuse: {sound: *sound, timing: *timing}}
    response: {features: {preset: response, filters: 8}, classifier: {type: uncertain-plda}}
    timings: {features: {preset: timings, presses: 3}, classifier: {type: template}}
