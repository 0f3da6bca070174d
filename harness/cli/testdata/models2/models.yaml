dataset: {path: data}
audio: {start: onset}
sweep:
  system:
    every:
      fuse:
        knn: {features: &vector {preset: bands, filters: 6}, classifier: {type: knn, standardise: true}}
        template: {features: *vector, project: {type: whiten}, classifier: {type: template}}
        plda: {features: *vector, classifier: {type: plda}, normalise: {}}
        student-t: {features: *vector, classifier: {type: student-t}}
        svm: {features: *vector, classifier: {type: svm}}
        one-class-svm: {features: *vector, classifier: {type: one-class-svm}}
        lda: {features: *vector, classifier: {type: lda}}
        forest: {features: *vector, classifier: {type: forest, trees: 3}}
        hmm: {features: &frames {preset: htk, cepstra: 3, deltas: 0}, classifier: {type: hmm, states: 2, mixtures: 2}}
        gmm-ubm: {features: *frames, classifier: {type: gmm-ubm, mixtures: 2}}
    cuts: {features: *vector, classifier: {type: knn}}
    probe: {features: {preset: response}, classifier: {type: uncertain-plda}}
