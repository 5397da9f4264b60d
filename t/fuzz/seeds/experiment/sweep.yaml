data: {synthetic: {shape: blobs, rows: 100, positive_share: 0.1}}
models: [logistic, {type: scores, columns: {0: x1, 1: x2}}]
sweep:
  data.synthetic.distance: [1, 2]
  models.logistic.threshold: [0.2, f1, {recall: 0.9}]
  validation: [{method: holdout}, {folds: 3}]
