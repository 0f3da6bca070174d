# The four key logs of Monaco and Tappert (2018): two phrases and two texts. Each take is tested in turn, with the
# user's other takes as training. Nothing says which takes shared a sitting.
# The phrases' best system, and the constants of digraph, were chosen on these sets.
title: Key logs of phrases and of free text
dataset:
  name: key-logs
sweep:
  dataset.keys: {keypad: keypad.csv, mobile: mobile.csv, fixed text: fixed_text.csv, free text: free_text.csv}
  protocol:
    20 takes: {type: session-split, train_sessions: 19}
    4 takes: {type: session-split, train_sessions: 3}
    6 takes: {type: session-split, train_sessions: 5, leaks: drop} # one take of this set is there twice
  system:
    manhattan:
      features: {preset: logged-timings, kinds: [H, DD]}
      classifier: &manhattan {type: template, centre: mean, scale: none, distance: manhattan}
    best:
      fuse:
        student-t: &part
          features: {preset: logged-timings}
          classifier: {type: student-t}
          normalise: {type: as-norm}
          weight: 1
        forest: {<<: *part, classifier: {type: forest}}
    manhattan on means:
      features: {preset: keystrokes, only_times: true, pool: mean-sd}
      classifier: *manhattan
    digraph:
      features: {preset: keystrokes}
      classifier: {type: digraph}
      normalise: {type: as-norm}
skip: # each set has its own protocol and systems
  - {dataset.keys: keypad, protocol: 4 takes}
  - {dataset.keys: keypad, protocol: 6 takes}
  - {dataset.keys: mobile, protocol: 4 takes}
  - {dataset.keys: mobile, protocol: 6 takes}
  - {dataset.keys: fixed text, protocol: 20 takes}
  - {dataset.keys: fixed text, protocol: 6 takes}
  - {dataset.keys: free text, protocol: 20 takes}
  - {dataset.keys: free text, protocol: 4 takes}
  - {protocol: 20 takes, system: manhattan on means}
  - {protocol: 20 takes, system: digraph}
  - {protocol: 4 takes, system: manhattan}
  - {protocol: 4 takes, system: best}
  - {protocol: 6 takes, system: manhattan}
  - {protocol: 6 takes, system: best}
