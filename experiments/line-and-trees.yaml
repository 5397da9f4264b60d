# A lesson. Run it with: ./runexp experiments/line-and-trees.yaml
title: A line against trees
description: |
  The classes lie on two interlocking moons, which no straight boundary can part. Trees find the
  bend without being told of it. Powers of the columns mend the line too, and can still be read.
  Compare the figures of the boundaries, and see whether the verdict can tell the trees from the
  cubic.
data:
  synthetic: {shape: moons, rows: 600, noise: 0.25}
models:
  - {name: line, type: logistic}
  - {name: cubic, type: logistic, degree: 3}
  - {name: trees, type: boosting, learning_rate: 0.15, depth: 3}
report: {rank_by: log_loss}
