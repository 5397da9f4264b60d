# One model, eight ways to its optimum. The metrics agree; the loss figure and fits.csv show how
# many iterations each minimizer needed.
title: Eight minimizers, one optimum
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
