# A lesson. Run it with: ./runexp experiments/growth-curve.yaml
title: A logistic growth curve
description: |
  Here the logistic function is the shape of a quantity, not of a probability: it levels off at L,
  is steepest at x0, and k says how steep. Compare the two fits and their residuals, and find the
  three numbers under "What drives it?"
data:
  synthetic: {shape: sigmoid, rows: 120}
models:
  - {name: growth curve, type: logistic_curve}
  - {name: line, type: linear}
