# The systems of the models in this folder.
dataset: {path: rec, table: timings.csv}
protocol: {type: session-split, train: [1], user_folds: 2}
sweep:
  system:
    knn: {features: &bands {preset: bands, filters: 8}, classifier: {type: knn}}
    knn-standardise: {features: *bands, classifier: {type: knn, k: 2, distance: euclidean, standardise: true}}
    knn-mahalanobis: {classifier: {type: knn, distance: mahalanobis}}
    knn-frames: {audio: {length: 250ms}, features: &frames {preset: htk, cepstra: 4, deltas: 0}, classifier: {type: knn}}
    knn-onset: {audio: {start: onset, length: 100ms, rate: 4000}, features: {preset: skullconduct}, classifier: {type: knn, distance: cosine}}
    knn-lda: {features: *bands, project: {type: lda}, classifier: {type: knn, distance: cosine}}
    knn-files: {features: {files: "rec/{path}.npy", pool: mean-sd}, classifier: {type: knn}}
    template-scaled: {classifier: {type: template, scale: mad}}
    template-cauchy: {classifier: {type: template, centre: median, scale: sd, distance: cauchy}}
    template-whiten: {features: *bands, project: {type: whiten, dimensions: 4}, classifier: {type: template, distance: mahalanobis}}
    plda: {features: *bands, classifier: {type: plda}}
    plda-as-norm: {features: *bands, classifier: {type: plda, normalise_length: false}, normalise: {type: as-norm}}
    student-t: &timing {classifier: {type: student-t}}
    hmm: {features: *frames, classifier: {type: hmm, states: 3, mixtures: 2}}
    gmm-ubm: {features: *frames, classifier: {type: gmm-ubm, mixtures: 4}}
    gmm-ubm-as-norm: &sound {features: *frames, classifier: {type: gmm-ubm, mixtures: 4}, normalise: {type: as-norm}}
    fusion: {fuse: {sound: *sound, timing: *timing}}
