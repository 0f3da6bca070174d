# earmark record made this folder.
format: 1
record:
  task: probe
  probe: {type: white, length: 100ms}
  sessions: 2
  takes: 1
  ask: {hand: [left, right]}
  min_snr: 15
  min_bandwidth: 9000
