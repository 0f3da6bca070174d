# SkullConduct's method and protocol at seven recording lengths.
# The paper's recordings are not public, so this runs on simulated skulls.
# For your own: earmark record skullconduct --out FOLDER, and then earmark run skullconduct --data FOLDER
title: SkullConduct, Figure 3
record:
  task: probe
  probe: {type: white, length: 23s}
  sessions: 2
  takes: 5
  between: Take the headset off, and put it on again.
  ask: {age: number, gender: [female, male, other]}
dataset:
  simulate: skull
audio:
  start: onset
system:
  features: {preset: skullconduct}
  classifier: {type: knn, k: 1, distance: manhattan}
protocol:
  type: leave-one-user-out
  train_sessions: 1
sweep:
  audio.length: [23s, 15s, 10s, 5s, 1s, 500ms, 50ms]
baseline: {audio.length: 23s}
margin: 10% # the paper finds that 1 s is enough; ten users cannot rule out a much smaller loss
published:
  source: Schneegass, Oualil and Bulling, CHI 2016
  figures:
    - {metric: accuracy, at: {audio.length: 23s}, value: 97.0%, tolerance: 0.5%}
    - {metric: open_set_eer, at: {audio.length: 23s}, value: 6.9%, tolerance: 0.5%}
    - {metric: far_at_tar_97, at: {audio.length: 23s}, value: 10.2%, tolerance: 0.5%}
