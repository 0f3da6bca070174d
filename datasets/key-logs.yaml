title: "Key logs of two phrases and two texts, no audio; dataset.keys chooses among the four files"
source: https://github.com/vmonaco/pohmm-keystroke
licence: BSD, as their repository
citation: Monaco and Tappert, "The partially observable hidden Markov model and its application to keystroke dynamics", Pattern Recognition 76, 2018
file: free_text.csv
layout:
  columns: {user: user, session: session}
download:
  address: https://raw.githubusercontent.com/vmonaco/pohmm-keystroke/dd48648a994744a730cae9c2eb608a5d89271d97/data/
  files: [fixed_text.csv, free_text.csv, keypad.csv, mobile.csv]
  form: plain
  digest: e8005bb02c16a22df43d9c976e1607772fe7c0d37437576cda3d15b4a5b2c7c4
