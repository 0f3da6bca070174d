title: "Headphone impulse responses of real ears: 93 users, 5 fittings, left and right"
source: https://sofacoustics.org/data/headphones/ari/
licence: CC BY-SA 3.0
citation: Piotr Majdak and Michael Mihocic, headphone impulse responses, Acoustics Research Institute, Austrian Academy of Sciences
layout:
  pattern: "{user}/{user}_fit{session}.wav"
download:
  address: https://sofacoustics.org/data/headphones/ari/
  form: sofa
  digest: 46e8c6e76e5e7995c02d400d4cdd941b7a99410c126ae86249d11250dda450d9
  unconfirmed: true
  # The even-numbered listeners who wore a Sennheiser HD 580 and have no faulty channel.
  files: [
    hpir_nh2.sofa, hpir_nh4.sofa, hpir_nh8.sofa, hpir_nh10.sofa, hpir_nh12.sofa, hpir_nh14.sofa, hpir_nh16.sofa,
    hpir_nh18.sofa, hpir_nh22.sofa, hpir_nh28.sofa, hpir_nh30.sofa, hpir_nh32.sofa, hpir_nh34.sofa, hpir_nh36.sofa,
    hpir_nh38.sofa, hpir_nh40.sofa, hpir_nh42.sofa, hpir_nh46.sofa, hpir_nh52.sofa, hpir_nh54.sofa, hpir_nh56.sofa,
    hpir_nh58.sofa, hpir_nh60.sofa, hpir_nh62.sofa, hpir_nh64.sofa, hpir_nh66.sofa, hpir_nh68.sofa, hpir_nh70.sofa,
    hpir_nh72.sofa, hpir_nh74.sofa, hpir_nh90.sofa, hpir_nh92.sofa, hpir_nh94.sofa, hpir_nh96.sofa, hpir_nh102.sofa,
    hpir_nh104.sofa, hpir_nh110.sofa, hpir_nh120.sofa, hpir_nh122.sofa, hpir_nh128.sofa, hpir_nh130.sofa, hpir_nh132.sofa,
    hpir_nh134.sofa, hpir_nh136.sofa, hpir_nh138.sofa, hpir_nh140.sofa, hpir_nh146.sofa, hpir_nh154.sofa, hpir_nh156.sofa,
    hpir_nh158.sofa, hpir_nh160.sofa, hpir_nh162.sofa, hpir_nh164.sofa, hpir_nh166.sofa, hpir_nh168.sofa, hpir_nh170.sofa,
    hpir_nh174.sofa, hpir_nh206.sofa, hpir_nh210.sofa, hpir_nh226.sofa, hpir_nh228.sofa, hpir_nh230.sofa, hpir_nh232.sofa,
    hpir_nh234.sofa, hpir_nh236.sofa, hpir_nh240.sofa, hpir_nh242.sofa, hpir_nh246.sofa, hpir_nh252.sofa, hpir_nh258.sofa,
    hpir_nh708.sofa, hpir_nh710.sofa, hpir_nh720.sofa, hpir_nh724.sofa, hpir_nh740.sofa, hpir_nh742.sofa, hpir_nh768.sofa,
    hpir_nh770.sofa, hpir_nh772.sofa, hpir_nh778.sofa, hpir_nh780.sofa, hpir_nh830.sofa, hpir_nh834.sofa, hpir_nh868.sofa,
    hpir_nh874.sofa, hpir_nh890.sofa, hpir_nh904.sofa, hpir_nh998.sofa, hpir_nh1002.sofa, hpir_nh1004.sofa, hpir_nh1006.sofa,
    hpir_nh1008.sofa, hpir_nh1010.sofa,
  ]
