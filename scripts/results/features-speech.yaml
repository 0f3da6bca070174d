title: Feature sets on real speech
dataset: {name: fsdd}
protocol: {train: [0, 1, 2, 3, 4]}
system: {classifier: {type: lda}}
sweep:
  system.features:
    mfcc: {preset: htk, pool: mean-sd}
    plp: {preset: plp, pool: mean-sd}
    lpcc: {preset: lpcc, pool: mean-sd}
    gfcc: {preset: gfcc, pool: mean-sd}
    spectral: &spectral {preset: spectral, octaves: 5, pool: mean-sd}
    mfcc and spectral: {join: [{preset: htk, pool: mean-sd}, *spectral]}
baseline: {system.features: mfcc}
