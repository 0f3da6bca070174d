title: "Spoken digits: 6 users, 3,000 takes at 8 kHz; the digit stands in for the session"
source: https://github.com/Jakobovski/free-spoken-digit-dataset
licence: CC BY-SA 4.0
citation: The Free Spoken Digit Dataset, github.com/Jakobovski/free-spoken-digit-dataset, commit 26eb9aa
layout:
  pattern: "**/{session}_{user}_{take}.wav"
download:
  address: https://github.com/Jakobovski/free-spoken-digit-dataset/archive/
  files: [26eb9aaf76e81b692f806f9140c2d2777410d7a1.tar.gz]
  form: tar.gz
  folder: recordings
  digest: 65515cc3d5eddf409cf73eaf13860b1fecada6eba84ce74066ea9340ca279167
