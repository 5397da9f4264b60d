# A soft guess is a probability; a hard guess cuts it at a threshold. These two models make the same
# soft guesses, so their AUC and log loss agree, and differ only in the cut. See the fit figures.
title: Hard guesses against soft guesses
data:
  synthetic: {shape: blobs, rows: 400, features: 1, distance: 2}
models:
  - {name: cut at 0.5, type: logistic}
  - {name: cut at 0.9, type: logistic, threshold: 0.9}
