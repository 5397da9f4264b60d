# Every carrier of the rare variant reacts, so its best coefficient is infinite and the plain fit
# can give it no interval. Firth's penalty keeps both finite. l2 gives estimates alone, one for each
# level. The three predict alike: the difference is in the coefficients figure.
title: Separation and Firth's remedy
data: {path: data/trial.csv, target: reaction}
models:
  - {name: plain, type: logistic}
  - {name: firth, type: logistic, firth: true}
  - {name: ridge, type: logistic, l2: 1}
report: {rank_by: log_loss}
