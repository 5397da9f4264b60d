# Least squares on a 0/1 target ranks the rows just as logistic regression does, but its line runs
# below 0 and above 1, so its scores are no probabilities. See the AUCs and the fit figures.
title: The linear probability model against logistic regression
data:
  synthetic: {shape: blobs, rows: 400, features: 1, distance: 2.5}
models:
  - {name: straight line, type: linear}
  - {name: logistic, type: logistic}
report: {rank_by: roc_auc}
