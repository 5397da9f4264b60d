# A lesson. Run it with: ./runexp experiments/hard-and-soft.yaml
title: Hard guesses against soft guesses
description: |
  A soft guess is a probability; a hard guess cuts it at a threshold. These two models make the same
  soft guesses, so their AUC and log loss agree, and they differ only in the cut. See where it falls
  in the figures of the fits, and what it does to precision and recall.
data:
  synthetic: {shape: blobs, rows: 400, features: 1, distance: 2}
models:
  - {name: cut at 0.5, type: logistic}
  - {name: cut at 0.9, type: logistic, threshold: 0.9}
