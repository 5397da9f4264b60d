# A lesson. Run it with: ./runexp experiments/softmax.yaml
title: Which party does a voter belong to?
description: |
  Softmax gives each of three parties a probability, and its coefficients compare each party with
  the reference. Independents lie between the other two. The confusion matrix shows that they are
  the hardest to find.
data:
  path: data/voters.csv
  target: party
  reference: {party: Independent}
  ignore: [vote]
models:
  - {name: all answers, type: softmax}
  - {name: background only, type: softmax, features: [age, education, income_band]}
