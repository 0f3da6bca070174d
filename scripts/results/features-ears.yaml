title: Feature sets on real ears
dataset:
  name: ari-hpir
  render: {probe: white, length: 1s, snr: 40}
audio: {channel: left}
protocol: {train_sessions: 1, user_folds: 5}
metrics: {headline: eer}
system: {classifier: {type: plda, shrinkage: 1%}}
sweep:
  system.features:
    mfcc: {preset: htk, pool: mean-sd}
    plp: {preset: plp, pool: mean-sd}
    lpcc: {preset: lpcc, pool: mean-sd}
    gfcc: {preset: gfcc, pool: mean-sd}
    spectral: &spectral {preset: spectral, pool: mean-sd}
    mfcc and spectral: {join: [{preset: htk, pool: mean-sd}, *spectral]}
baseline: {system.features: mfcc}
