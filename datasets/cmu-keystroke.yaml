title: "Key timings of one password: 51 users, 8 sessions of 50 takes, no audio"
source: https://www.cs.cmu.edu/~keystroke/
licence: Shared by its authors for research
citation: Killourhy and Maxion, "Comparing Anomaly-Detection Algorithms for Keystroke Dynamics", DSN 2009
file: DSL-StrongPasswordData.csv
layout:
  columns: {user: subject, session: sessionIndex, take: rep, values: [H.*, DD.*, UD.*]}
download:
  address: https://www.cs.cmu.edu/~keystroke/
  files: [DSL-StrongPasswordData.csv]
  form: plain
  digest: 961e0e5fce172408adbbbd585157e7bd3f6371f2bc32a72133ad8f9612c767c0
