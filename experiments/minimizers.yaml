# A lesson. Run it with: ./runexp experiments/minimizers.yaml
title: Eight minimizers, one optimum
description: |
  One model, and eight ways to its optimum. The metrics agree. The figure of the loss shows how many
  iterations each minimizer needed.
data:
  path: data/voters.csv
  target: vote
  features: [own_conservatism, clinton_conservatism, dole_conservatism, income_band]
validation: {method: holdout}
models:
  - &model {name: newton, minimizer: newton, type: logistic, max_iterations: 20000}
  - {<<: *model, name: lbfgs, minimizer: lbfgs}
  - {<<: *model, name: bfgs2, minimizer: bfgs2}
  - {<<: *model, name: bfgs, minimizer: bfgs}
  - {<<: *model, name: conjugate_pr, minimizer: conjugate_pr}
  - {<<: *model, name: conjugate_fr, minimizer: conjugate_fr}
  - {<<: *model, name: steepest_descent, minimizer: steepest_descent}
  - {<<: *model, name: nmsimplex2, minimizer: nmsimplex2}   # uses no gradient
report: {show: [loss]}
