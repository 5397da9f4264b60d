# Here the logistic function is the shape of a quantity, not of a probability: it levels off at L,
# is steepest at x0, and k says how steep. All three stand in coefficients.csv.
title: A logistic growth curve
data:
  synthetic: {shape: sigmoid, rows: 120}
models:
  - {name: growth curve, type: logistic_curve}
  - {name: line, type: linear}
