# Nine detectors of Killourhy and Maxion's Table 2, on their own public data and by their protocol.
title: Killourhy and Maxion 2009, Table 2
dataset:
  name: cmu-keystroke
protocol:
  type: session-split
  train: [1, 2, 3, 4]
  test: [5, 6, 7, 8]
  impostors: {sessions: [1], takes: 5}
metrics:
  headline: mean_user_eer
sweep:
  system.classifier:
    Manhattan (scaled): {type: template, scale: mad, distance: manhattan}
    Nearest neighbour: {type: knn, k: 1, distance: mahalanobis}
    Outlier count: {type: template, scale: sd, distance: outliers}
    One-class SVM: {type: one-class-svm}
    Mahalanobis: {type: template, distance: mahalanobis}
    Manhattan (filtered): {type: template, centre: filtered, distance: manhattan}
    Manhattan: {type: template, distance: manhattan}
    Euclidean: {type: template, distance: euclidean}
    Euclidean (normed): {type: template, distance: normed}
baseline: {system.classifier: Manhattan (scaled)}
published:
  source: Killourhy and Maxion, DSN 2009
  same_data: true
  figures:
    - {metric: mean_user_eer, at: {system.classifier: Manhattan (scaled)}, value: 0.096, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Nearest neighbour}, value: 0.100, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Outlier count}, value: 0.102, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: One-class SVM}, value: 0.1025, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Mahalanobis}, value: 0.110, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Manhattan (filtered)}, value: 0.136, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Manhattan}, value: 0.153, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Euclidean}, value: 0.171, tolerance: 0.001}
    - {metric: mean_user_eer, at: {system.classifier: Euclidean (normed)}, value: 0.215, tolerance: 0.001}
