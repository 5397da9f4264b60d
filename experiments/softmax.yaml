# Three classes. Softmax gives each a probability, and its coefficients compare each party with the
# reference. Independents lie between the other two, and are the hardest to find.
title: Which party does a voter belong to?
data:
  path: data/voters.csv
  target: party
  reference: {party: Independent}
  ignore: [vote]
models:
  - {name: all answers, type: softmax}
  - {name: background only, type: softmax, features: [age, education, income_band]}
