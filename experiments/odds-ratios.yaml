# A lesson. Run it with: ./runexp experiments/odds-ratios.yaml
title: What goes with a vote for Dole?
description: |
  An odds ratio is the factor by which one more unit multiplies the odds, with the other terms held
  fixed. Look under "What drives it?": an interval that spans 1 leaves the direction open, and the
  tests below the coefficients judge whole columns.
data:
  path: data/voters.csv
  target: vote
  positive: Dole
  features: [party, own_conservatism, clinton_conservatism, dole_conservatism, education]
  reference: {party: Independent}
models:
  - {name: logistic, type: logistic}
