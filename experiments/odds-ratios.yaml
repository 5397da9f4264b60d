# An odds ratio is the factor by which one more unit multiplies the odds, the other terms held
# fixed. An interval that spans 1 leaves the direction open. terms.csv tests whole columns.
title: What goes with a vote for Dole?
data:
  path: data/voters.csv
  target: vote
  positive: Dole
  features: [party, own_conservatism, clinton_conservatism, dole_conservatism, education]
  reference: {party: Independent}
models:
  - {name: logistic, type: logistic}
