# A whole evaluation section, as a file to copy. docs/study.md and docs/experiments.md explain its parts.
title: A study of attacks, enrolment takes, users and attempts
dataset:
  simulate: keystroke # for your own data: {path: FOLDER} or {manifest: FILE}
  users: 24
  attacks: 10 # simulated mimics of each user; real attacks are takes with a label of their own
audio:
  rate: 16000
system:
  features: {preset: htk, pool: mean-sd}
  classifier: {type: lda}
protocol:
  type: session-split
  train: [1, 2]
  attacks: {label: kind, values: [mimic], target: victim}
  user_folds: 2 # half of the users are enrolled, and the system learns from the others; then they swap
  repeats: 5
metrics:
  headline: eer
  by: [session]
sweep:
  protocol.train_takes: [2, 5, 10, 25, 50]
  protocol.attempts: [1, 3, 5]
  protocol.users: [8, 16, 24]
plot: {x: protocol.train_takes, lines: protocol.attempts, panels: protocol.users}
