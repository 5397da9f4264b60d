# A lesson. Run it with: ./runexp experiments/linear-probability.yaml
title: The linear probability model against logistic regression
description: |
  Least squares on a 0/1 target ranks the rows just as logistic regression does, so their AUCs
  agree. But in the figures of the fits the line runs below 0 and above 1, so its scores are no
  probabilities.
data:
  synthetic: {shape: blobs, rows: 400, features: 1, distance: 2.5}
models:
  - {name: straight line, type: linear}
  - {name: logistic, type: logistic}
report: {rank_by: roc_auc}
