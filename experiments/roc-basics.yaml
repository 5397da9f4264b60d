# A lesson. Run it with: ./runexp experiments/roc-basics.yaml
title: Four ROC curves to check by hand
description: |
  Five negatives, five positives and four sets of scores. The AUC is the share of the 25 pairs in
  which the positive has the higher score, a tie counting half. Count them by hand to get 1, 0.96,
  0.78 and 0.5, and find each as an area under its ROC curve.
data: {path: data/roc-basics.csv, target: truth}
models:
  - {name: perfect, type: scores, column: perfect}
  - {name: one swap, type: scores, column: one_swap}
  - {name: overlap, type: scores, column: overlap}
  - {name: coin, type: scores, column: coin}
report: {rank_by: roc_auc}
