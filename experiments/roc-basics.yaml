# Five negatives, five positives and four sets of scores. AUC is the share of the 25 pairs in which
# the positive has the higher score, a tie counting half: 1, 0.96, 0.78 and 0.5.
title: Four ROC curves to check by hand
data: {path: data/roc-basics.csv, target: truth}
models:
  - {name: perfect, type: scores, column: perfect}
  - {name: one swap, type: scores, column: one_swap}
  - {name: overlap, type: scores, column: overlap}
  - {name: coin, type: scores, column: coin}
report: {rank_by: roc_auc}
