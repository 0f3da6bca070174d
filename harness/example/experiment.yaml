title: A feature and a classifier from outside earmark
dataset: {simulate: skull, users: 4}
audio: {start: onset, length: 1s}
sweep:
  system.features:
    crossings: {preset: crossings, frame: 50ms, pool: mean-sd}
    skullconduct: {preset: skullconduct}
  system.classifier.type: [box, knn]
