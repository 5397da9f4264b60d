# A lesson. Run it with: ./runexp experiments/separation.yaml
title: Separation and Firth's remedy
description: |
  Every carrier of the rare variant reacts, so its best coefficient is infinite and the plain fit
  can give it no interval. Firth's penalty keeps both finite, and ridge gives estimates alone, one
  for each level. The three predict alike; the difference is under "What drives it?"
data: {path: data/trial.csv, target: reaction}
models:
  - {name: plain, type: logistic}
  - {name: firth, type: logistic, firth: true}
  - {name: ridge, type: logistic, l2: 1}
report: {rank_by: log_loss}
