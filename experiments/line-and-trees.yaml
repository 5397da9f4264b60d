# The classes lie on two interlocking moons, which no straight boundary can part. Trees find the
# bend without being told of it. Powers of the columns mend the line too, and can still be read.
# See the boundary figure, and whether the verdict can tell the trees from the cubic.
title: A line against trees
data:
  synthetic: {shape: moons, rows: 600, noise: 0.25}
models:
  - {name: line, type: logistic}
  - {name: cubic, type: logistic, degree: 3}
  - {name: trees, type: boosting, learning_rate: 0.15, depth: 3}
report: {rank_by: log_loss}
