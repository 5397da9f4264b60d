# A lesson. Run it with: ./runexp experiments/softmax-and-ovr.yaml
title: Softmax against one-vs-rest
description: |
  Softmax fits all classes at once. One-vs-rest fits each against the others and rescales, which
  gives much the same boundaries but worse probabilities. Compare the figures of the boundaries, and
  then the log losses.
data:
  synthetic: {shape: blobs, rows: 1200, features: 2, classes: 4, distance: 2.5}
models:
  - {name: softmax, type: softmax}
  - {name: one-vs-rest, type: ovr}
report: {rank_by: log_loss}
